#include "toolkit/text/names.h"

#include <fmt/core.h>

#include "compiler/error.h"

namespace sprat {
namespace {

// The bytes of the first character, or 0 if it is malformed or would act on the terminal.
size_t PrintableLength(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  if (lead < 0x80) return lead >= 0x20 && lead != 0x7F ? 1 : 0;
  const size_t length = 2 + (lead >= 0xE0 ? 1 : 0) + (lead >= 0xF0 ? 1 : 0);
  if (lead < 0xC2 || lead > 0xF4 || text.size() < length) return 0;
  uint32_t code = lead & (0x7F >> length);
  for (const char c : text.substr(1, length - 1)) {
    if ((c & 0xC0) != 0x80) return 0;
    code = code << 6 | (c & 0x3F);
  }
  constexpr uint32_t kLeast[] = {0xA0, 0x800, 0x10000};
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  const bool reorders = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  return code < kLeast[length - 2] || code > 0x10FFFF || surrogate || reorders ? 0 : length;
}

}  // namespace

std::string Printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const size_t length = PrintableLength(text);
    result += length > 0 ? std::string(text.substr(0, length))
                         : fmt::format("\\x{:02x}", static_cast<uint8_t>(text[0]));
    text.remove_prefix(Max<size_t>(length, 1));
  }
  return result;
}

Target ParseTarget(std::string_view name) {
  for (int i = 0; i < kTargetCount; ++i) {
    if (name == TargetName(static_cast<Target>(i))) return static_cast<Target>(i);
  }
  throw Error(fmt::format("unknown target '{}'; choose from {}", Printable(name), TargetNames()));
}

Goal ParseGoal(std::string_view name) {
  for (const Goal goal : {Goal::kSpeed, Goal::kRam, Goal::kFlash}) {
    if (name == GoalName(goal)) return goal;
  }
  throw Error(fmt::format("unknown goal '{}'; choose from speed, ram, flash", Printable(name)));
}

std::string TargetNames() {
  std::string names = TargetName(Target{});
  for (int i = 1; i < kTargetCount; ++i) {
    names.append(", ").append(TargetName(static_cast<Target>(i)));
  }
  return names;
}

const char* GoalName(Goal goal) {
  constexpr const char* kNames[] = {"speed", "ram", "flash"};
  return kNames[static_cast<int>(goal)];
}

}  // namespace sprat
