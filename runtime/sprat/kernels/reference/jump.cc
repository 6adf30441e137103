#include "sprat/kernels/reference/jump.h"

namespace sprat {

Code Label(Step /*step*/) { return Code::kOk; }

Code Jump(Step /*step*/) { return kJump; }

Code JumpUnless(Step step) {
  return *step.In(step.params<BranchParams>().flag) != 0 ? Code::kOk : kJump;
}

Code JumpIfDone(Step step) {
  uint8_t& done = *step.Out(step.params<BranchParams>().flag);
  if (done != 0) return kJump;
  done = 1;
  return Code::kOk;
}

Code LoopTest(Step step) {
  const auto& p = step.params<LoopTestParams>();
  if (*step.In(p.condition) == 0) return kJump;
  uint32_t& turns = *step.Out<uint32_t>(p.turns);
  return turns++ < p.most_turns ? Code::kOk : Code::kLoopLimit;
}

}  // namespace sprat
