// Shape inference and step set-up for inputs that broadcast against each other, as in NumPy.
#ifndef SPRAT_OPS_ELEMENTWISE_BROADCASTER_H_
#define SPRAT_OPS_ELEMENTWISE_BROADCASTER_H_

#include <stdint.h>

#include "sprat/kernels/reference/broadcast.h"
#include "sprat/ops/op_context.h"

namespace sprat {

// There are two or three inputs.
using BroadcastInputs = Span<const Tensor* const>;

// Sets the output's shape.
[[nodiscard]] bool InferBroadcast(OpContext& op, BroadcastInputs inputs, Tensor* output);

// The longest rows that the shapes allow, and the axes that lead from row to row.
struct BroadcastPlan {
  BroadcastPlan(BroadcastInputs inputs, const Shape& output);

  int outer_rank = 0;
  WalkAxis axes[kMaxRank] = {};  // The row, then the outer axes.
};

// Fills in and binds `broadcast` and `outer_axes`, both inside the newest step. An input of the
// output's size may be overwritten, and the step is declared element-wise where it is.
void BindBroadcast(OpContext& op, BroadcastInputs inputs, const Tensor& output,
                   const BroadcastPlan& plan, Broadcast* broadcast, WalkAxis* outer_axes);

// Adds a step whose parameters have a member `broadcast`, and leaves the others to the caller.
template <typename Params>
[[nodiscard]] Params* AddBroadcastStep(OpContext& op, Kernel kernel, BroadcastInputs inputs,
                                       const Tensor& output) {
  const BroadcastPlan plan(inputs, output.shape);
  auto* params = op.AddStep<Params>(kernel, plan.outer_rank * sizeof(WalkAxis));
  if (params != nullptr) {
    BindBroadcast(op, inputs, output, plan, &params->broadcast,
                  reinterpret_cast<WalkAxis*>(params + 1));
  }
  return params;
}

}  // namespace sprat

#endif  // SPRAT_OPS_ELEMENTWISE_BROADCASTER_H_
