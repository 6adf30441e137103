// Cycles modelled from each core's instruction timings, with memory at zero wait states and no
// cache. docs/emulation.md lists the timings.
#ifndef TOOLKIT_EMULATOR_CYCLE_MODEL_H_
#define TOOLKIT_EMULATOR_CYCLE_MODEL_H_

#include <cstdint>
#include <span>

#include "sprat/base/target.h"
#include "toolkit/emulator/instruction.h"

namespace sprat {

// Instructions that always execute together, of which only the last can branch.
struct StraightRun {
  std::span<const Instruction> instructions;
  uint64_t executions = 0;
  uint64_t jumps = 0;  // The executions that ended in a taken branch.
};

// For all of the run's executions. `target` must be an emulated one.
uint64_t ModelCycles(Target target, const StraightRun& run);

}  // namespace sprat

#endif  // TOOLKIT_EMULATOR_CYCLE_MODEL_H_
