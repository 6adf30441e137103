#ifndef TOOLKIT_SYSTEM_SERIAL_PORT_H_
#define TOOLKIT_SYSTEM_SERIAL_PORT_H_

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace sprat {

struct SerialPort {
  std::filesystem::path path;
  uint32_t baud;  // With 8 data bits, no parity and one stop bit.
  double timeout_seconds;
};

bool IsSerialPort(const std::filesystem::path& path);

// Reads until `is_complete` accepts all that has come, the port closes, or time is up. The port's
// settings are put back afterwards.
std::string ReadSerialPort(const SerialPort& port,
                           const std::function<bool(std::string_view)>& is_complete);

}  // namespace sprat

#endif  // TOOLKIT_SYSTEM_SERIAL_PORT_H_
