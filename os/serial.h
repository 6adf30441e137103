#ifndef OS_SERIAL_H_
#define OS_SERIAL_H_

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

namespace sprat::os {

bool IsSerialDevice(const std::filesystem::path& path);

// An open port with 8 data bits, no parity and one stop bit. Its settings are put back afterwards.
class SerialDevice {
 public:
  // To write is to ask, so that drops what has already come. Throws std::system_error.
  SerialDevice(const std::filesystem::path& path, uint32_t baud, bool for_writing);
  ~SerialDevice();

  // Waits a moment at most, takes what it can send off the front of `unsent`, and appends what has
  // come. False once the port has closed.
  bool Exchange(std::string& unsent, std::string& received);
  // Closing would wait for a port that is stuck.
  void DropOutput();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sprat::os

#endif  // OS_SERIAL_H_
