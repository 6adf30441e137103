// The loop of every kernel that folds a tensor along some of its axes.
#ifndef SPRAT_KERNELS_REFERENCE_REDUCTION_H_
#define SPRAT_KERNELS_REFERENCE_REDUCTION_H_

#include <stdint.h>

#include "sprat/base/shape.h"
#include "sprat/kernels/reference/axis_walk.h"
#include "sprat/kernels/step.h"

namespace sprat {

// An input's axes, with neighbours merged and those of size one dropped. The elements of one
// output are a series of runs, in the order in which they are stored.
struct ReductionPlan {
  // `mask` has bit n set if axis n is folded.
  void Set(const Shape& input, uint32_t mask);
  uint32_t used_bytes() const {
    return sizeof(*this) - (kMaxRank - kept_rank - run_rank) * sizeof(WalkAxis);
  }

  int32_t run_length;  // 0 if the input is empty.
  int32_t run_stride;
  uint8_t kept_rank;
  uint8_t run_rank;
  WalkAxis axes[kMaxRank];  // From output to output, then from run to run.
};

// The member `reduction` of a kernel's parameters, which are followed by the used bytes of a
// ReductionPlan unless `plan` is present.
struct Reduction {
  Ref input;
  Ref output;
  Ref plan;  // From PlanReduction.
};

template <typename Params>
SPRAT_INLINE const ReductionPlan& PlanOf(Step step) {
  const Ref plan = step.params<Params>().reduction.plan;
  return *(plan.present() ? step.In<ReductionPlan>(plan) : step.trailing<ReductionPlan, Params>());
}

// For each output in turn: starts at `initial`, takes in each element by `fold(state, index in the
// input)`, and calls `finish(state, index in the output)`.
template <typename State, typename Fold, typename Finish>
SPRAT_INLINE Code Reduce(const ReductionPlan& plan, State initial, Fold fold, Finish finish) {
  const int32_t stride = plan.run_stride;
  const int32_t span = plan.run_length * stride;
  AxisWalk outputs(plan.axes, plan.kept_rank);
  AxisWalk runs(plan.axes + plan.kept_rank, plan.run_rank);
  int32_t done = 0;
  do {
    State state = initial;
    do {
      const int32_t start = outputs.offset() + runs.offset();
      for (int32_t at = start; at != start + span; at += stride) state = fold(state, at);
    } while (runs.Next());
    finish(state, done++);
  } while (outputs.Next());
  return Code::kOk;
}

// The mask of a list of int32 or int64 axes, which may be negative and may repeat. Returns the
// position of the first that is out of range, or -1. A scalar has nothing to fold and takes any.
int32_t ReadAxes(const void* axes, DataType type, int32_t count, int32_t rank, uint32_t* mask);

Shape ReducedShape(const Shape& input, uint32_t mask, bool keep_dims);

// For axes that are known only at invocation.
struct PlanReductionParams {
  Ref axes;
  Ref plan;
  int32_t axis_count;
  DataType axis_type;
  bool keep_dims;
  bool checks_output;
  Shape input;
  Shape output;
};

// Returns Code::kIndexOutOfRange, or Code::kShapeMismatch if the axes give another output.
Code PlanReduction(Step step);

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_REDUCTION_H_
