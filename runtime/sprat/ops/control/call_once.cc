#include "sprat/kernels/reference/jump.h"
#include "sprat/ops/control/call.h"

namespace sprat {

SPRAT_COLD bool PrepareCallOnce(OpContext& op) {
  constexpr int kInitSubgraph = 0;
  Call init(op);
  if (!op.ExpectCounts(0, 0, 0) || !init.Open(op.options().Get<int32_t>(kInitSubgraph), 0, 0)) {
    return false;
  }
  auto* skip = op.AddStep<BranchParams>(SPRAT_KERNEL(JumpIfDone));
  if (skip == nullptr) return false;
  op.AddState(1, &skip->flag);
  if (!init.Inline()) return false;
  skip->jump.target = AddLabel(op);
  return true;
}

}  // namespace sprat
