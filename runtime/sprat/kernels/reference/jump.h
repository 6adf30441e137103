// Control flow. Subgraphs are inlined at load, so branches and loops are jumps between steps.
#ifndef SPRAT_KERNELS_REFERENCE_JUMP_H_
#define SPRAT_KERNELS_REFERENCE_JUMP_H_

#include <stdint.h>

#include "sprat/kernels/step.h"

namespace sprat {

// Does nothing. Every jump lands on one.
Code Label(Step step);

// Takes JumpParams.
Code Jump(Step step);

struct BranchParams {
  JumpParams jump;
  Ref flag;  // One byte.
};

Code JumpUnless(Step step);
// Jumps every time but the first, which sets the flag.
Code JumpIfDone(Step step);

struct LoopTestParams {
  JumpParams exit;
  Ref condition;
  Ref turns;  // A uint32 that starts at zero.
  uint32_t most_turns;
};

Code LoopTest(Step step);

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_JUMP_H_
