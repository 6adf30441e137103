#include "toolkit/system/serial_port.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "compiler/error.h"

namespace sprat {
namespace {

// Those that every system has.
constexpr uint32_t kBauds[] = {9600,   19200,  38400,  57600,   115200,
                               230400, 460800, 921600, 1000000, 2000000};

os::SerialDevice OpenDevice(const SerialPort& port, bool for_writing) {
  if (std::ranges::count(kBauds, port.baud) == 0) {
    throw Error(
        fmt::format("{} baud is not supported; choose from {}", port.baud, fmt::join(kBauds, " ")));
  }
  try {
    return {port.path, port.baud, for_writing};
  } catch (const std::system_error& error) {
    throw Error(fmt::format("cannot use {} as a serial port: {}", port.path.string(),
                            error.code().message()));
  }
}

}  // namespace

SerialLine::SerialLine(const SerialPort& port, bool for_writing)
    : device_(OpenDevice(port, for_writing)) {}

SerialLine::~SerialLine() {
  if (!unsent_.empty()) device_.DropOutput();
}

bool SerialLine::Exchange(std::string& received) {
  ThrowIfInterrupted();
  return device_.Exchange(unsent_, received);
}

std::string ReadSerialPort(const SerialPort& port,
                           const std::function<bool(std::string_view)>& is_complete) {
  SerialLine line(port, /*for_writing=*/false);
  const auto start = std::chrono::steady_clock::now();
  const std::chrono::duration<double> patience(port.timeout_seconds);
  std::string text;
  while (line.Exchange(text) && !is_complete(text)) {
    if (std::chrono::steady_clock::now() - start >= patience) break;
  }
  return text;
}

}  // namespace sprat
