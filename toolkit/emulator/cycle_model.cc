#include "toolkit/emulator/cycle_model.h"

#include <algorithm>

namespace sprat {
namespace {

using enum InstructionKind;
using Instructions = std::span<const Instruction>;

// The cycles of an instruction that nothing overlaps or delays.
struct Timings {
  int Of(const Instruction& instruction) const {
    switch (instruction.kind) {
      case kLoad:
        return load;
      case kStore:
        return store;
      case kPairTransfer:
        return pair_transfer;
      case kListTransfer:
        return wide_bus ? (instruction.words + 1) / 2 : instruction.words + 1;
      case kMultiplyAdd:
        return multiply_add;
      case kLongMultiply:
        return long_multiply;
      case kDivide:
        return divide;
      case kCall:
        return call;
      case kTableBranch:
        return table_branch;
      case kFloatMultiplyAdd:
        return float_multiply_add;
      case kFloatDivide:
        return 14;
      case kLoopEnd:
        return 0;
      default:
        return 1;
    }
  }

  int taken_branch = 1;  // On top of the branch itself.
  int load = 1;
  int store = 1;
  int pair_transfer = 1;
  bool wide_bus = false;  // Moves two words a cycle.
  int multiply_add = 1;
  int long_multiply = 1;
  int divide = 7;
  int call = 1;
  int table_branch = 1;
  int float_multiply_add = 1;
};

bool UsesMemory(const Instruction& instruction) {
  const InstructionKind kind = instruction.kind;
  return kind == kLoad || kind == kStore || kind == kPairTransfer || kind == kListTransfer;
}

int OneAtATime(const Timings& timings, Instructions run) {
  int cycles = 0;
  for (const Instruction& instruction : run) cycles += timings.Of(instruction);
  return cycles;
}

// The next access computes its address during a load's data phase.
int PipelinedLoads(const Timings& timings, Instructions run) {
  int cycles = OneAtATime(timings, run);
  for (size_t i = 0; i < run.size(); ++i) {
    const bool follows_load = i > 0 && run[i - 1].kind == kLoad;
    if (run[i].kind == kLoad && follows_load && (run[i - 1].writes & run[i].addresses) == 0) {
      --cycles;
    }
    if (run[i].kind == kStore && !follows_load && run[i].register_offset) ++cycles;
  }
  return cycles;
}

// Two independent single-cycle instructions issue together, unless both need the multiplier (any
// instruction with three or more register operands is taken to) or both store.
int DualIssue(const Timings& timings, Instructions run) {
  const auto is_heavy = [](const Instruction& instruction) {
    return !UsesMemory(instruction) &&
           (instruction.kind != kSimple || __builtin_popcount(instruction.reads) > 2);
  };
  int cycles = 0;
  for (size_t i = 0; i < run.size(); ++i) {
    const Instruction& first = run[i];
    cycles += timings.Of(first);
    if (i + 1 == run.size()) break;
    const Instruction& second = run[i + 1];
    const bool contend =
        (is_heavy(first) && is_heavy(second)) ||
        (UsesMemory(first) && UsesMemory(second) && (first.kind != kLoad || second.kind != kLoad));
    if (timings.Of(first) == 1 && timings.Of(second) == 1 && !contend &&
        (first.writes & second.reads) == 0) {
      ++i;
    }
  }
  return cycles;
}

// A vector instruction holds its pipe for two cycles, and the next may issue after the first.
class VectorPipes {
 public:
  // Returns the cycles that the run adds to the clock.
  int Issue(const Timings& timings, Instructions run) {
    const int start = clock_;
    for (const Instruction& instruction : run) {
      if (int* pipe = PipeOf(instruction)) {
        *pipe = std::max(clock_, *pipe) + std::max(2, instruction.gather_lanes / 2);
        clock_ = *pipe - 1;
      } else {
        clock_ = std::max(clock_, UsesMemory(instruction) ? memory_ : 0) + timings.Of(instruction);
      }
    }
    return clock_ - start;
  }

 private:
  int* PipeOf(const Instruction& instruction) {
    if (instruction.kind == kVectorMemory) return &memory_;
    if (instruction.kind == kVectorMultiply) return &multiplier_;
    return instruction.kind == kVectorInteger ? &integer_ : nullptr;
  }

  int clock_ = 0;
  // When each pipe is next free.
  int memory_ = 0;
  int multiplier_ = 0;
  int integer_ = 0;
};

int OverlappedVectors(const Timings& timings, Instructions run) {
  // Hot runs are loops, so one is timed as it follows itself.
  VectorPipes pipes;
  pipes.Issue(timings, run);
  return pipes.Issue(timings, run);
}

struct Core {
  int (*schedule)(const Timings&, Instructions);
  Timings timings;
};

constexpr Core CoreOf(Target target) {
  Timings three_stage = {
      .taken_branch = 2, .load = 2, .pair_transfer = 3, .table_branch = 2, .float_multiply_add = 3};
  switch (target) {
    case Target::kCortexM0Plus:
      return {OneAtATime, {.load = 2, .store = 2, .call = 2}};
    case Target::kCortexM3:
      three_stage.multiply_add = 2;
      three_stage.long_multiply = 4;
      return {PipelinedLoads, three_stage};
    case Target::kCortexM4:
      return {PipelinedLoads, three_stage};
    case Target::kCortexM33:
      three_stage.taken_branch = 1;
      return {PipelinedLoads, three_stage};
    case Target::kCortexM7:
      return {DualIssue, {.taken_branch = 0, .wide_bus = true, .table_branch = 2}};
    case Target::kCortexM55:
      return {OverlappedVectors, {.wide_bus = true}};
    default:
      return {OneAtATime, {.taken_branch = 2, .load = 2, .long_multiply = 2, .divide = 34}};
  }
}

}  // namespace

uint64_t ModelCycles(Target target, const StraightRun& run) {
  if (run.instructions.empty()) return 0;
  const Core core = CoreOf(target);
  // A low-overhead loop goes round for nothing, and refills the pipeline when it falls through.
  const bool loops = run.instructions.back().kind == kLoopEnd;
  const uint64_t refills = loops ? run.executions - run.jumps : run.jumps;
  return run.executions * core.schedule(core.timings, run.instructions) +
         refills * core.timings.taken_branch;
}

}  // namespace sprat
