#include "os/serial.h"

#include <fcntl.h>
#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace sprat::os {
namespace {

constexpr int kWaitMilliseconds = 100;

// Linux has a code for each speed. Other systems take the number itself.
speed_t SpeedOf(uint32_t baud) {
#ifdef __linux__
  constexpr std::pair<uint32_t, speed_t> kSpeeds[] = {
      {9600, B9600},       {19200, B19200},    {38400, B38400},   {57600, B57600},
      {115200, B115200},   {230400, B230400},  {460800, B460800}, {921600, B921600},
      {1000000, B1000000}, {2000000, B2000000}};
  for (const auto& [rate, speed] : kSpeeds) {
    if (rate == baud) return speed;
  }
#endif
  return baud;
}

}  // namespace

bool IsSerialDevice(const std::filesystem::path& path) {
  std::error_code missing;
  return is_character_file(path, missing);
}

struct SerialDevice::State {
  ~State() {
    if (file >= 0) close(file);
  }

  int file = -1;
  termios saved = {};
};

SerialDevice::SerialDevice(const std::filesystem::path& path, uint32_t baud, bool for_writing)
    : state_(std::make_unique<State>()) {
  const auto expect = [](bool succeeded) {
    if (!succeeded) throw std::system_error(errno, std::generic_category());
  };
  const int file = state_->file =
      open(path.c_str(), (for_writing ? O_RDWR : O_RDONLY) | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
  expect(file >= 0 && tcgetattr(file, &state_->saved) == 0);
  termios raw = state_->saved;
  cfmakeraw(&raw);
  raw.c_iflag &= ~IXOFF;
  raw.c_cflag = (raw.c_cflag | CLOCAL | CREAD) & ~(CSTOPB | CRTSCTS);
  expect(cfsetspeed(&raw, SpeedOf(baud)) == 0 && tcsetattr(file, TCSANOW, &raw) == 0);
  if (for_writing) tcflush(file, TCIFLUSH);
}

SerialDevice::~SerialDevice() { tcsetattr(state_->file, TCSANOW, &state_->saved); }

bool SerialDevice::Exchange(std::string& unsent, std::string& received) {
  const int file = state_->file;
  pollfd ready = {file, static_cast<int16_t>(POLLIN | (unsent.empty() ? 0 : POLLOUT)), 0};
  if (poll(&ready, 1, kWaitMilliseconds) <= 0) return true;
  if ((ready.revents & POLLOUT) != 0) {
    unsent.erase(0, std::max<ssize_t>(write(file, unsent.data(), unsent.size()), 0));
  }
  if (ready.revents == POLLOUT) return true;
  char block[4096];
  const ssize_t count = read(file, block, sizeof(block));
  if (count > 0) received.append(block, count);
  return count > 0 || (count < 0 && (errno == EAGAIN || errno == EINTR));
}

void SerialDevice::DropOutput() { tcflush(state_->file, TCOFLUSH); }

}  // namespace sprat::os
