#include "sprat/kernels/reference/reduction.h"

namespace sprat {
namespace {

// Appends the axes that `mask` names, innermost first, and returns how many.
SPRAT_COLD int GatherAxes(const Shape& shape, uint32_t mask, WalkAxis* axes) {
  int count = 0;
  int32_t stride = 1;
  bool merges = false;
  for (int axis = shape.rank - 1; axis >= 0; stride *= shape.dims[axis--]) {
    const int32_t size = shape.dims[axis];
    if (size <= 1) continue;
    const bool named = (mask >> axis & 1) != 0;
    if (named && merges) {
      axes[count - 1].size *= size;
    } else if (named) {
      axes[count++] = {size, {stride}};
    }
    merges = named;
  }
  return count;
}

}  // namespace

SPRAT_COLD void ReductionPlan::Set(const Shape& input, uint32_t mask) {
  const int kept = GatherAxes(input, ~mask, axes);
  WalkAxis* folded = axes + kept;
  int count = GatherAxes(input, mask, folded);
  run_length = 1;
  run_stride = 1;
  if (count > 0) {
    run_length = folded[0].size;
    run_stride = folded[0].stride[0];
    --count;
    for (int level = 0; level < count; ++level) folded[level] = folded[level + 1];
  }
  for (int axis = 0; axis < input.rank; ++axis) {
    if (input.dims[axis] == 0) run_length = 0;
  }
  kept_rank = static_cast<uint8_t>(kept);
  run_rank = static_cast<uint8_t>(count);
}

SPRAT_COLD int32_t ReadAxes(const void* axes, DataType type, int32_t count, int32_t rank,
                            uint32_t* mask) {
  *mask = 0;
  for (int32_t i = 0; i < count && rank > 0; ++i) {
    const int64_t axis = type == DataType::kInt32 ? LoadUnaligned<int32_t>(axes, i)
                                                  : LoadUnaligned<int64_t>(axes, i);
    if (axis < -rank || axis >= rank) return i;
    *mask |= 1U << (axis < 0 ? axis + rank : axis);
  }
  return -1;
}

SPRAT_COLD Shape ReducedShape(const Shape& input, uint32_t mask, bool keep_dims) {
  Shape shape;
  for (int axis = 0; axis < input.rank; ++axis) {
    const bool folded = (mask >> axis & 1) != 0;
    if (!folded || keep_dims) shape.dims[shape.rank++] = folded ? 1 : input.dims[axis];
  }
  return shape;
}

Code PlanReduction(Step step) {
  const auto& params = step.params<PlanReductionParams>();
  uint32_t mask = 0;
  if (ReadAxes(step.In(params.axes), params.axis_type, params.axis_count, params.input.rank,
               &mask) >= 0) {
    return Code::kIndexOutOfRange;
  }
  if (params.checks_output && ReducedShape(params.input, mask, params.keep_dims) != params.output) {
    return Code::kShapeMismatch;
  }
  step.Out<ReductionPlan>(params.plan)->Set(params.input, mask);
  return Code::kOk;
}

}  // namespace sprat
