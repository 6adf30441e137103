#include "toolkit/emulator/instruction.h"

#include <algorithm>
#include <charconv>
#include <initializer_list>
#include <vector>

namespace sprat {
namespace {

using enum InstructionKind;
using Words = std::initializer_list<std::string_view>;

struct Family {
  std::string_view prefix;
  InstructionKind kind;
};

// The first match counts. Prefixes, because a mnemonic may end in a width or a condition.
// clang-format off
constexpr Family kArmFamilies[] = {
    {"ldrd", kPairTransfer}, {"strd", kPairTransfer},
    {"ldr", kLoad}, {"vldr", kLoad}, {"str", kStore}, {"vstr", kStore},
    {"ldm", kListTransfer}, {"stm", kListTransfer}, {"push", kListTransfer}, {"pop", kListTransfer},
    {"vldm", kListTransfer}, {"vstm", kListTransfer}, {"vpush", kListTransfer}, {"vpop", kListTransfer},
    {"sdiv", kDivide}, {"udiv", kDivide}, {"tbb", kTableBranch}, {"tbh", kTableBranch},
    {"mla", kMultiplyAdd}, {"mls", kMultiplyAdd},
    {"smull", kLongMultiply}, {"umull", kLongMultiply}, {"smlal", kLongMultiply}, {"umlal", kLongMultiply},
    {"vdiv", kFloatDivide}, {"vsqrt", kFloatDivide},
    {"vml", kFloatMultiplyAdd}, {"vnml", kFloatMultiplyAdd}, {"vf", kFloatMultiplyAdd},
};
// clang-format on

bool Contains(std::string_view text, Words parts) {
  return std::ranges::any_of(
      parts, [text](std::string_view part) { return text.find(part) != std::string_view::npos; });
}

bool StartsWith(std::string_view text, Words prefixes) {
  return std::ranges::any_of(prefixes,
                             [text](std::string_view prefix) { return text.starts_with(prefix); });
}

struct Register {
  char bank;  // 'r', 's', 'd' or 'q'.
  int number;
  bool ends_range;  // As the d11 of {d8-d11}.
};

std::vector<Register> RegistersIn(std::string_view text) {
  constexpr std::string_view kAliases[] = {"sl", "fp", "ip", "sp", "lr", "pc"};  // r10 to r15.
  constexpr std::string_view kSeparators = " ,[]{}!-";
  std::vector<Register> registers;
  for (size_t at = 0; (at = text.find_first_not_of(kSeparators, at)) < text.size();) {
    const std::string_view word = text.substr(at, text.find_first_of(kSeparators, at) - at);
    Register found{word[0], -1, at > 0 && text[at - 1] == '-'};
    if (const auto* alias = std::ranges::find(kAliases, word); alias != std::end(kAliases)) {
      found = {'r', 10 + static_cast<int>(alias - kAliases), found.ends_range};
    } else if (StartsWith(word, {"r", "s", "d", "q"})) {
      std::from_chars(word.data() + 1, word.data() + word.size(), found.number);
    }
    if (found.number >= 0 && found.number < 32) registers.push_back(found);
    at += word.size();
  }
  return registers;
}

uint16_t CoreBit(const Register& reg) { return reg.bank == 'r' ? 1U << reg.number : 0; }

uint16_t CoreSet(const std::vector<Register>& registers) {
  uint16_t set = 0;
  for (const Register& reg : registers) set |= CoreBit(reg);
  return set;
}

bool HasVector(const std::vector<Register>& registers) {
  return std::ranges::find(registers, 'q', &Register::bank) != registers.end();
}

uint8_t WordsIn(const std::vector<Register>& list) {
  int words = 0;
  int previous = 0;
  for (const Register& reg : list) {
    words += (reg.ends_range ? reg.number - previous : 1) * (reg.bank == 'd' ? 2 : 1);
    previous = reg.number;
  }
  return static_cast<uint8_t>(words);
}

std::string_view From(std::string_view text, char first) {
  return text.substr(std::min(text.find(first), text.size()));
}

Instruction VectorInstruction(std::string_view mnemonic, std::string_view operands) {
  const std::string_view bracket = From(operands, '[');
  if (!StartsWith(mnemonic, {"vld", "vst"})) {
    if (!bracket.empty()) return {};  // Moving one lane is scalar work.
    const bool multiplies =
        Contains(mnemonic, {"mul", "mla", "mls", "fma", "fms", "vaddv", "vaddlv", ".f16", ".f32"});
    return {multiplies ? kVectorMultiply : kVectorInteger};
  }
  Instruction instruction{kVectorMemory};
  if (HasVector(RegistersIn(bracket))) {
    instruction.gather_lanes = mnemonic.ends_with("16") ? 8 : 4;
    if (mnemonic.ends_with('8')) instruction.gather_lanes = 16;
  }
  return instruction;
}

}  // namespace

Instruction ParseArmInstruction(std::string_view mnemonic, std::string_view operands) {
  if (mnemonic == "bl") return {kCall};
  if (mnemonic == "le" || mnemonic == "letp") return {kLoopEnd};
  // What follows is a comment or the name of a branch's target.
  operands = operands.substr(0, operands.find_first_of("@;<"));
  const std::vector<Register> registers = RegistersIn(operands);
  if (mnemonic.starts_with('v') && HasVector(registers)) {
    return VectorInstruction(mnemonic, operands);
  }

  Instruction instruction;
  const auto* family = std::ranges::find_if(
      kArmFamilies, [mnemonic](const Family& entry) { return mnemonic.starts_with(entry.prefix); });
  if (family != std::end(kArmFamilies)) instruction.kind = family->kind;
  if (instruction.kind == kListTransfer) {
    instruction.words = WordsIn(RegistersIn(From(operands, '{')));
  }

  const std::vector<Register> address = RegistersIn(From(operands, '['));
  instruction.addresses = CoreSet(address);
  instruction.register_offset = address.size() > 1;
  instruction.reads = instruction.kind == kLoad ? instruction.addresses : CoreSet(registers);
  if (!registers.empty() && !StartsWith(mnemonic, {"st", "cm", "tst", "teq", "push", "bx", "cb"})) {
    instruction.writes = CoreBit(registers[0]);
  }
  if (!address.empty() && Contains(operands, {"]!", "],"})) {
    instruction.writes |= CoreBit(address[0]);
  }
  return instruction;
}

Instruction ParseRiscVInstruction(std::string_view mnemonic) {
  if (StartsWith(mnemonic, {"lb", "lh", "lw"})) return {kLoad};
  if (mnemonic == "sb" || mnemonic == "sh" || mnemonic == "sw") return {kStore};
  if (StartsWith(mnemonic, {"div", "rem"})) return {kDivide};
  return {mnemonic.starts_with("mulh") ? kLongMultiply : kSimple};
}

}  // namespace sprat
