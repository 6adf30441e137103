#include "sprat/kernels/reference/jump.h"
#include "sprat/ops/control/call.h"
#include "sprat/ops/copy_step.h"

namespace sprat {
namespace {

enum IfField { kThenSubgraph, kElseSubgraph };

SPRAT_COLD bool InlineBranch(OpContext& op, int field, Call& branch) {
  const int count = op.input_count() - 1;
  if (!branch.Open(op.options().Get<int32_t>(field), count, op.output_count())) return false;
  for (int i = 0; i < count; ++i) {
    if (!branch.Pass(i, op.Input(i + 1))) return false;
  }
  if (!branch.Inline()) return false;
  for (int i = 0; i < op.output_count(); ++i) {
    if (branch.Result(i).type != op.Output(i).type || op.Output(i).variable) {
      return op.Invalid(op.Output(i), SPRAT_TEXT("its type is not that of the branch's output {}"),
                        i);
    }
  }
  return true;
}

// The first branch's results become the outputs.
SPRAT_COLD bool AdoptResults(OpContext& op, const Call& branch) {
  for (int i = 0; i < op.output_count(); ++i) {
    const Tensor result = branch.Result(i);
    Tensor output = op.Output(i);
    if (!op.SetShape(&output, result.shape)) return false;
    if (branch.OwnBuffer(i) != 0) {
      op.loader().tensors().Share(output, result);
    } else if (!AddCopy(op, result, output)) {
      return false;
    }
  }
  return !op.loader().failed();
}

// The second branch's results go to the same buffers.
SPRAT_COLD bool MergeResults(OpContext& op, const Call& branch) {
  for (int i = 0; i < op.output_count(); ++i) {
    const Tensor result = branch.Result(i);
    const Tensor output = op.Output(i);
    if (result.elements() != output.elements()) {
      return op.Invalid(output, SPRAT_TEXT("one branch gives it {} elements and the other {}"),
                        output.elements(), result.elements());
    }
    if (branch.OwnBuffer(i) == 0 && !AddCopy(op, result, output)) return false;
  }
  if (op.loader().failed()) return false;
  // Only now, since a copy above may have read a buffer that is merged here.
  for (int i = 0; i < op.output_count(); ++i) {
    if (const Handle own = branch.OwnBuffer(i); own != 0) {
      op.loader().program().Merge(own, op.loader().tensors().record(op.Output(i)).buffer);
    }
  }
  return true;
}

}  // namespace

SPRAT_COLD bool PrepareIf(OpContext& op) {
  const int inputs = Max(op.input_count(), 1);
  if (!op.ExpectCounts(inputs, inputs, op.output_count()) || !ExpectCondition(op, op.Input(0))) {
    return false;
  }
  auto* to_else = op.AddStep<BranchParams>(SPRAT_KERNEL(JumpUnless));
  if (to_else == nullptr) return false;
  op.Read(op.Input(0), &to_else->flag);

  Call then_branch(op);
  if (!InlineBranch(op, kThenSubgraph, then_branch) || !AdoptResults(op, then_branch)) return false;
  auto* to_end = op.AddStep<JumpParams>(SPRAT_KERNEL(Jump));
  if (to_end == nullptr) return false;

  to_else->jump.target = AddLabel(op);
  Call else_branch(op);
  if (!InlineBranch(op, kElseSubgraph, else_branch) || !MergeResults(op, else_branch)) return false;
  to_end->target = AddLabel(op);
  return true;
}

}  // namespace sprat
