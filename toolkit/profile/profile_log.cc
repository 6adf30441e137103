#include "toolkit/profile/profile_log.h"

#include <fmt/core.h>

#include <sstream>

#include "compiler/error.h"
#include "toolkit/files/file.h"
#include "toolkit/system/serial_port.h"

namespace sprat {
namespace {

constexpr std::string_view kMark = "sprat-profile ";
constexpr std::string_view kBegin = "sprat-profile begin ";
constexpr std::string_view kEnd = "sprat-profile end ";

struct Line {
  std::string kind;
  uint32_t first = 0;
  uint32_t second = 0;
  uint64_t third = 0;
};

[[noreturn]] void Damaged() {
  throw Error("the profile log is damaged: a line is missing or garbled");
}

Line ParseLine(std::string_view text) {
  Line line;
  std::istringstream words{std::string(text.substr(0, text.find_first_of("\r\n")))};
  if (!(words >> line.kind >> std::hex >> line.first >> line.second >> line.third)) Damaged();
  return line;
}

void CheckEnd(const Line& end, const ProfileLog& log) {
  uint64_t total = 0;
  for (const OperatorTime& time : log.times) total += time.ticks;
  if (end.first != log.times.size() || end.third != total) Damaged();
  if (end.second != 0) {
    throw Error(fmt::format("the profiler had room for only {} operators; give it more storage",
                            end.first));
  }
  if (log.invocations == 0 || log.times.empty()) {
    throw Error("the profile log covers no invocation; pass the profiler as LoadOptions::observer");
  }
  if (total == 0) {
    throw Error(
        "the board's timer did not run: this core has no cycle counter that works (a "
        "Cortex-M0+ has none, nor has QEMU), so give the profiler a Timer of your own");
  }
}

}  // namespace

std::optional<ProfileLog> ParseProfileLog(std::string_view text) {
  text = text.substr(0, text.find_last_of("\r\n") + 1);  // The last line may still be arriving.
  const size_t end = text.rfind(kEnd);
  const size_t begin = text.rfind(kBegin, end);
  if (end == std::string_view::npos || begin == std::string_view::npos) return std::nullopt;

  const Line heading = ParseLine(text.substr(begin + kMark.size()));
  if (heading.first != kProfileLogVersion) {
    throw Error(fmt::format("the profile log has version {}; this Sprat reads {}", heading.first,
                            kProfileLogVersion));
  }
  ProfileLog log{heading.second, static_cast<uint32_t>(heading.third)};
  for (size_t at = text.find(kMark, begin + 1); at < end; at = text.find(kMark, at + 1)) {
    const Line line = ParseLine(text.substr(at + kMark.size()));
    if (line.kind != "op") Damaged();
    log.times.push_back(
        {static_cast<int32_t>(line.first), static_cast<int32_t>(line.second), line.third});
  }
  CheckEnd(ParseLine(text.substr(end + kMark.size())), log);
  return log;
}

ProfileLog ReadProfileLog(const LogSource& source) {
  const bool is_port = os::IsSerialDevice(source.path);
  const auto parse = [&source](std::string_view text) {
    return WithPlace(PlaceOf(source.path), [&] { return ParseProfileLog(text); });
  };
  const std::string text =
      is_port ? ReadSerialPort({source.path, source.baud, source.timeout_seconds},
                               [&](std::string_view so_far) { return parse(so_far).has_value(); })
              : ReadFile(source.path) + '\n';
  if (std::optional<ProfileLog> log = parse(text)) return *std::move(log);
  if (is_port) {
    throw Error(
        fmt::format("{} sent {} bytes but no complete profile log; check --baud, raise "
                    "--timeout, and reset the board once Sprat is listening",
                    source.path.string(), text.size()));
  }
  throw Error(fmt::format("{} holds no complete profile log, from '{}...' to '{}...'",
                          source.path.string(), kBegin, kEnd));
}

}  // namespace sprat
