#include "sprat/ops/elementwise/broadcaster.h"

namespace sprat {
namespace {

// Shapes line up at their innermost dimension, which is depth 0.
int32_t SizeAtDepth(const Shape& shape, int depth) {
  return depth < shape.rank ? shape[shape.rank - 1 - depth] : 1;
}

}  // namespace

SPRAT_COLD bool InferBroadcast(OpContext& op, BroadcastInputs inputs, Tensor* output) {
  Shape shape;
  for (const Tensor* input : inputs) shape.rank = Max(shape.rank, input->rank());
  for (int depth = 0; depth < shape.rank; ++depth) {
    int32_t size = 1;
    for (const Tensor* input : inputs) {
      const int32_t own = SizeAtDepth(input->shape, depth);
      if (own == 1) continue;
      if (size != 1 && size != own) {
        return op.Invalid(*input, SPRAT_TEXT("a dimension of {} does not broadcast against {}"),
                          own, size);
      }
      size = own;
    }
    shape[shape.rank - 1 - depth] = size;
  }
  return op.SetShape(output, shape);
}

SPRAT_COLD BroadcastPlan::BroadcastPlan(BroadcastInputs inputs, const Shape& output) {
  axes[0].size = Min<int32_t>(output.elements(), 1);
  if (axes[0].size == 0) return;
  int32_t passed[kWalkOperands] = {1, 1, 1};
  WalkAxis* last = nullptr;
  for (int depth = 0; depth < output.rank; ++depth) {
    WalkAxis axis = {SizeAtDepth(output, depth), {}};
    if (axis.size == 1) continue;
    // Neighbours merge if the same inputs move along both.
    bool merges = last != nullptr;
    for (size_t i = 0; i < inputs.size(); ++i) {
      const int32_t own = SizeAtDepth(inputs[i]->shape, depth);
      if (own != 1) axis.stride[i] = passed[i];
      passed[i] *= own;
      merges = merges && (last->stride[i] == 0) == (own == 1);
    }
    if (merges) {
      last->size *= axis.size;
    } else {
      if (last != nullptr) ++outer_rank;
      last = &axes[outer_rank];
      *last = axis;
    }
  }
}

SPRAT_COLD void BindBroadcast(OpContext& op, BroadcastInputs inputs, const Tensor& output,
                              const BroadcastPlan& plan, Broadcast* broadcast,
                              WalkAxis* outer_axes) {
  broadcast->count = plan.axes[0].size;
  broadcast->outer_rank = static_cast<uint8_t>(plan.outer_rank);
  for (int level = 0; level < plan.outer_rank; ++level) outer_axes[level] = plan.axes[level + 1];
  // The outermost axis can be cut short if each input either is as large as the output or repeats.
  bool divisible = true;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Tensor& input = *inputs[i];
    const bool in_place = input.elements() == output.elements() && input.bytes() >= output.bytes();
    broadcast->moves[i] = static_cast<uint8_t>(plan.axes[0].stride[i]);
    op.Read(input, &broadcast->input[i], in_place ? kInPlace : kNoOverlap);
    divisible = divisible && (in_place || plan.axes[plan.outer_rank].stride[i] == 0);
  }
  op.Write(output, &broadcast->output);
  if (divisible) {
    op.DeclareElementwise(plan.outer_rank > 0 ? &outer_axes[plan.outer_rank - 1].size
                                              : &broadcast->count);
  }
}

}  // namespace sprat
