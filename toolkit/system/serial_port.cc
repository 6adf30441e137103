#include "toolkit/system/serial_port.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>

#include "compiler/error.h"
#include "toolkit/system/interrupt.h"

namespace sprat {
namespace {

constexpr int kWaitMilliseconds = 100;

speed_t SpeedOf(uint32_t baud) {
  constexpr std::pair<uint32_t, speed_t> kSpeeds[] = {
      {9600, B9600},       {19200, B19200},    {38400, B38400},   {57600, B57600},
      {115200, B115200},   {230400, B230400},  {460800, B460800}, {921600, B921600},
      {1000000, B1000000}, {2000000, B2000000}};
  std::string choices;
  for (const auto& [rate, speed] : kSpeeds) {
    if (rate == baud) return speed;
    choices += fmt::format(" {}", rate);
  }
  throw Error(fmt::format("{} baud is not supported; choose from{}", baud, choices));
}

class OpenPort {
 public:
  explicit OpenPort(const SerialPort& port) {
    const speed_t speed = SpeedOf(port.baud);
    file_ = open(port.path.c_str(), O_RDONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    if (file_ < 0 || tcgetattr(file_, &saved_) != 0) {
      const std::string cause = std::generic_category().message(errno);
      if (file_ >= 0) close(file_);
      throw Error(fmt::format("cannot use {} as a serial port: {}", port.path.string(), cause));
    }
    termios raw = saved_;
    cfmakeraw(&raw);
    cfsetspeed(&raw, speed);
    raw.c_cflag = (raw.c_cflag | CLOCAL | CREAD) & ~CSTOPB;
    tcsetattr(file_, TCSANOW, &raw);
  }
  OpenPort(const OpenPort&) = delete;
  OpenPort& operator=(const OpenPort&) = delete;
  ~OpenPort() {
    tcsetattr(file_, TCSANOW, &saved_);
    close(file_);
  }

  // Waits a moment for more. False once the port has closed.
  bool Receive(std::string& text) const {
    pollfd ready = {file_, POLLIN, 0};
    if (poll(&ready, 1, kWaitMilliseconds) <= 0) return true;
    char block[4096];
    const ssize_t count = read(file_, block, sizeof(block));
    if (count > 0) text.append(block, count);
    return count > 0 || (count < 0 && (errno == EAGAIN || errno == EINTR));
  }

 private:
  int file_;
  termios saved_{};
};

}  // namespace

bool IsSerialPort(const std::filesystem::path& path) {
  std::error_code missing;
  return is_character_file(path, missing);
}

std::string ReadSerialPort(const SerialPort& port,
                           const std::function<bool(std::string_view)>& is_complete) {
  const InterruptDeferral deferral;
  const OpenPort open_port(port);
  const auto start = std::chrono::steady_clock::now();
  const std::chrono::duration<double> patience(port.timeout_seconds);
  std::string text;
  while (open_port.Receive(text) && !is_complete(text) &&
         std::chrono::steady_clock::now() - start < patience) {
    ThrowIfInterrupted();
  }
  return text;
}

}  // namespace sprat
