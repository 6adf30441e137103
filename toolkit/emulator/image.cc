#include "toolkit/emulator/image.h"

#include <fmt/core.h>

#include <algorithm>
#include <regex>
#include <sstream>
#include <utility>

#include "compiler/error.h"
#include "toolkit/emulator/toolchain.h"
#include "toolkit/text/lines.h"

namespace sprat {
namespace {

// "int sprat::(anonymous namespace)::Dot<4>(int const*) [clone .isra.0]" becomes "Dot<4>".
std::string ShortName(std::string name) {
  // Generated code has the version's hash in its namespace, and in the names of its routines.
  static const std::regex kScopes(
      R"(\(anonymous namespace\)::|sprat(_[0-9a-f]{8}\w*)?::(shared::)?)");
  static const std::regex kHash("^(sprat_|Sprat)[0-9a-f]{8}_?");
  name = std::regex_replace(std::regex_replace(name, kScopes, ""), kHash, "$1");
  size_t begin = 0;
  size_t end = 0;
  for (int depth = 0; end < name.size() && (depth > 0 || name[end] != '('); ++end) {
    if (name[end] == '<') ++depth;
    if (name[end] == '>') --depth;
    if (name[end] == ' ' && depth == 0) begin = end + 1;
  }
  return name.substr(begin, end - begin);
}

}  // namespace

Image::Image(const Core& core, const std::filesystem::path& path) {
  const std::string listing = DumpImage(core, path, "-htwC");
  bool in_symbols = false;
  for (const std::string_view line : SplitLines(listing)) {
    in_symbols ? ReadSymbol(std::string(line)) : ReadSection(std::string(line));
    in_symbols |= line == "SYMBOL TABLE:";
  }
}

// "  1 .text  00001f30  00000400  00000400  00010400  2**2  CONTENTS, ALLOC, LOAD, READONLY, CODE"
void Image::ReadSection(const std::string& line) {
  int index = 0;
  std::string name;
  MemoryRange range;
  std::string flags;
  std::istringstream fields(line);
  std::getline(fields >> index >> name >> std::hex >> range.bytes >> range.origin, flags);
  const auto has = [&flags](const char* flag) { return flags.find(flag) != std::string::npos; };
  if (!has("ALLOC")) return;
  sections_[name] = range;
  if (has("CODE")) code_sections_.insert(name);
  if (name.starts_with(".board")) return;
  if (has("CONTENTS")) footprint_.flash_bytes += range.bytes;
  if (has("CODE")) footprint_.code_bytes += range.bytes;
  if (name == ".data" || name == ".bss" || name == ".ramfunc") {
    footprint_.static_ram_bytes += range.bytes;
  }
}

// "00000400 g     F .text\t00000010 .hidden main". Assembly may label a routine without giving it
// a type, so plain labels in code count too.
void Image::ReadSymbol(const std::string& line) {
  static const std::regex kSymbol(R"((\w+) .{5} ([F ]) (\S+)\t\w+ (?:\.hidden )?(?=[^$.]))");
  std::smatch symbol;
  if (!std::regex_search(line, symbol, kSymbol, std::regex_constants::match_continuous) ||
      !code_sections_.contains(symbol[3])) {
    return;
  }
  // Bit 0 marks Thumb code.
  std::string& function = functions_[std::stoul(symbol[1], nullptr, 16) & ~1U];
  if (function.empty() || symbol[2] == "F") function = ShortName(symbol.suffix());
}

MemoryRange Image::Section(const std::string& name) const {
  const auto found = sections_.find(name);
  return found != sections_.end() ? found->second : MemoryRange();
}

bool Image::Contains(const std::string& section, uint32_t address) const {
  const MemoryRange range = Section(section);
  return address - range.origin < range.bytes;
}

std::string Image::FunctionAt(uint32_t address) const {
  const auto after = functions_.upper_bound(address);
  const bool in_code =
      IsBoardCode(address) || Contains(".text", address) || Contains(".ramfunc", address);
  return after == functions_.begin() || !in_code ? "" : std::prev(after)->second;
}

std::map<std::string, uint32_t> Image::FunctionBytes() const {
  const MemoryRange text = Section(".text");
  std::map<std::string, uint32_t> sizes;
  uint32_t end = text.origin + text.bytes;
  for (auto function = functions_.rbegin(); function != functions_.rend(); ++function) {
    if (!Contains(".text", function->first)) continue;
    uint32_t& bytes = sizes[function->second];
    bytes = std::max(bytes, std::exchange(end, function->first) - function->first);
  }
  return sizes;
}

uint32_t Image::AddressOf(std::string_view function) const {
  for (const auto& [address, name] : functions_) {
    if (name == function) return address;
  }
  throw Error(fmt::format("the firmware has no function {}", function));
}

}  // namespace sprat
