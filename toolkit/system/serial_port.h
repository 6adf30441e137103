#ifndef TOOLKIT_SYSTEM_SERIAL_PORT_H_
#define TOOLKIT_SYSTEM_SERIAL_PORT_H_

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "os/serial.h"
#include "toolkit/system/interrupt.h"

namespace sprat {

inline constexpr uint32_t kDefaultBaud = 115200;

struct SerialPort {
  std::filesystem::path path;
  uint32_t baud;  // With 8 data bits, no parity and one stop bit.
  double timeout_seconds;
};

// An open port. Its settings are put back afterwards.
class SerialLine {
 public:
  // Throws Error.
  SerialLine(const SerialPort& port, bool for_writing);
  SerialLine(const SerialLine&) = delete;
  SerialLine& operator=(const SerialLine&) = delete;
  ~SerialLine();

  void Queue(std::string_view bytes) { unsent_ += bytes; }
  // Waits a moment at most, sends what it can of the queue, and appends what has come. False once
  // the port has closed. Throws if the program was interrupted.
  bool Exchange(std::string& received);

 private:
  InterruptDeferral deferral_;
  os::SerialDevice device_;
  std::string unsent_;
};

// Reads until `is_complete` accepts all that has come, the port closes, or time is up.
std::string ReadSerialPort(const SerialPort& port,
                           const std::function<bool(std::string_view)>& is_complete);

}  // namespace sprat

#endif  // TOOLKIT_SYSTEM_SERIAL_PORT_H_
