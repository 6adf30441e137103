// What a cycle model needs to know of an instruction.
#ifndef TOOLKIT_EMULATOR_INSTRUCTION_H_
#define TOOLKIT_EMULATOR_INSTRUCTION_H_

#include <cstdint>
#include <string_view>

namespace sprat {

enum class InstructionKind : uint8_t {
  kSimple,
  kMultiplyAdd,
  kLongMultiply,
  kDivide,
  kCall,
  kTableBranch,
  kLoopEnd,  // Of a low-overhead loop.
  kLoad,
  kStore,
  kPairTransfer,
  kListTransfer,
  kFloatMultiplyAdd,
  kFloatDivide,
  kVectorInteger,
  kVectorMultiply,
  kVectorMemory,
};

struct Instruction {
  InstructionKind kind = InstructionKind::kSimple;
  uint8_t bytes = 0;
  uint8_t words = 0;         // That a list transfer moves.
  uint8_t gather_lanes = 0;  // Of a gather or a scatter.
  bool register_offset = false;
  // Sets of Arm's core registers.
  uint16_t reads = 0;
  uint16_t writes = 0;
  uint16_t addresses = 0;
};

// From the text of GNU objdump. Both leave `bytes` at 0.
Instruction ParseArmInstruction(std::string_view mnemonic, std::string_view operands);
Instruction ParseRiscVInstruction(std::string_view mnemonic);

}  // namespace sprat

#endif  // TOOLKIT_EMULATOR_INSTRUCTION_H_
