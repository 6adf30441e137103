#include "os/serial.h"

#include <algorithm>
#include <regex>

#include "os/windows/handle.h"

namespace sprat::os {
namespace {

constexpr DWORD kWaitMilliseconds = 100;
constexpr DWORD kQueueBytes = 1 << 16;

// Only COM1 to COM9 open without the prefix of devices. Empty for a path that names no port.
std::string DeviceName(const std::filesystem::path& path) {
  const std::string text = path.string();
  std::smatch match;
  const std::regex port(R"((?:[\\/]{2}\.[\\/])?(COM\d+):?)", std::regex::icase);
  return std::regex_match(text, match, port) ? R"(\\.\)" + match.str(1) : "";
}

}  // namespace

bool IsSerialDevice(const std::filesystem::path& path) { return !DeviceName(path).empty(); }

struct SerialDevice::State {
  Handle port;
  DCB saved = {};
  size_t burst_bytes = 0;  // What the line carries in a part of one wait.
};

SerialDevice::SerialDevice(const std::filesystem::path& path, uint32_t baud, bool for_writing)
    : state_(std::make_unique<State>()) {
  const std::filesystem::path name = IsSerialDevice(path) ? DeviceName(path) : path.string();
  state_->port = Own(CreateFileW(name.c_str(), GENERIC_READ | GENERIC_WRITE, 0, nullptr,
                                 OPEN_EXISTING, 0, nullptr));
  state_->burst_bytes = baud / 10 * kWaitMilliseconds / 4000;
  HANDLE port = state_->port.get();
  state_->saved.DCBlength = sizeof(DCB);
  Expect(GetCommState(port, &state_->saved) != 0);
  // What is left out is 0: no parity, one stop bit and no flow control. Many USB ports stay silent
  // until DTR is raised.
  DCB raw = {};
  raw.DCBlength = sizeof(raw);
  raw.BaudRate = baud;
  raw.ByteSize = 8;
  raw.fBinary = TRUE;
  raw.fDtrControl = DTR_CONTROL_ENABLE;
  raw.fRtsControl = RTS_CONTROL_ENABLE;
  raw.XonChar = state_->saved.XonChar;
  raw.XoffChar = state_->saved.XoffChar;
  SetupComm(port, kQueueBytes, kQueueBytes);
  Expect(SetCommState(port, &raw) != 0);
  if (for_writing) PurgeComm(port, PURGE_RXCLEAR);
}

SerialDevice::~SerialDevice() { SetCommState(state_->port.get(), &state_->saved); }

bool SerialDevice::Exchange(std::string& unsent, std::string& received) {
  HANDLE port = state_->port.get();
  // A read returns with the first bytes. It does not wait for them while there is more to send.
  COMMTIMEOUTS waits = {MAXDWORD, 0, 0, 0, kWaitMilliseconds};
  if (unsent.empty()) waits = {MAXDWORD, MAXDWORD, kWaitMilliseconds, 0, 0};
  if (SetCommTimeouts(port, &waits) == 0) return false;
  DWORD count = 0;
  if (!unsent.empty()) {
    const auto burst = static_cast<DWORD>(std::min(unsent.size(), state_->burst_bytes));
    if (WriteFile(port, unsent.data(), burst, &count, nullptr) == 0 &&
        GetLastError() != ERROR_SEM_TIMEOUT) {
      return false;
    }
    unsent.erase(0, count);
  }
  char block[4096];
  if (ReadFile(port, block, sizeof(block), &count, nullptr) == 0) return false;
  received.append(block, count);
  return true;
}

void SerialDevice::DropOutput() { PurgeComm(state_->port.get(), PURGE_TXCLEAR); }

}  // namespace sprat::os
