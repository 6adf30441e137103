#include "toolkit/emulator/disassembly.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "compiler/error.h"
#include "toolkit/emulator/toolchain.h"
#include "toolkit/text/lines.h"

namespace sprat {
namespace {

// Takes the text up to the next tab off the front of `line`.
std::string_view TakeField(std::string_view& line) {
  const std::string_view field = line.substr(0, line.find('\t'));
  line.remove_prefix(std::min(field.size() + 1, line.size()));
  return field;
}

}  // namespace

Disassembly::Disassembly(const Core& core, const std::filesystem::path& image) {
  const std::string listing = DumpImage(core, image, "-dwz");
  for (const std::string_view line : SplitLines(listing)) {
    ReadLine(core.platform.architecture, line);
  }
}

// "     400:\tb510      \tpush\t{r4, lr}"
void Disassembly::ReadLine(Architecture architecture, std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
  uint32_t address = 0;
  line.remove_prefix(std::from_chars(line.data(), line.data() + line.size(), address, 16).ptr -
                     line.data());
  if (TakeField(line) != ":") return;
  const std::string_view encoding = TakeField(line);
  const std::string_view mnemonic = TakeField(line);
  Instruction& instruction = instructions_[address];
  instruction = architecture == Architecture::kArm ? ParseArmInstruction(mnemonic, line)
                                                   : ParseRiscVInstruction(mnemonic);
  instruction.bytes =
      static_cast<uint8_t>((encoding.size() - std::ranges::count(encoding, ' ')) / 2);
}

std::vector<Instruction> Disassembly::InstructionsIn(uint32_t begin, uint32_t end) const {
  std::vector<Instruction> run;
  for (uint32_t address = begin; address < end; address += run.back().bytes) {
    const auto found = instructions_.find(address);
    if (found == instructions_.end() || found->second.bytes == 0) {
      throw Error(fmt::format("the firmware ran at {:#x}, where it has no instruction", address));
    }
    run.push_back(found->second);
  }
  return run;
}

}  // namespace sprat
