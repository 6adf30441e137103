#include "sprat/kernels/reference/reduce_float.h"

#include "sprat/kernels/reference/elements.h"
#include "sprat/math/rounding.h"

namespace sprat {
namespace {

template <typename Fold>
SPRAT_INLINE Code ReduceFloat(Step step, float initial, Fold fold, float divisor = 1) {
  const auto& params = step.params<ReduceFloatParams>();
  const auto* input = step.In<float>(params.reduction.input);
  auto* output = step.Out<float>(params.reduction.output);
  return Reduce(
      PlanOf<ReduceFloatParams>(step), initial,
      [=](float state, int32_t at) { return fold(state, input[at]); },
      [=](float state, int32_t at) { output[at] = state / divisor; });
}

}  // namespace

Code SumFloat(Step step) {
  return ReduceFloat(
      step, 0, [](float sum, float x) { return sum + x; },
      step.params<ReduceFloatParams>().divisor);
}

Code ReduceProdFloat(Step step) {
  return ReduceFloat(step, 1, [](float product, float x) { return product * x; });
}

Code ReduceMaxFloat(Step step) {
  return ReduceFloat(step, -kLargestFloat, [](float best, float x) { return Max(best, x); });
}

Code ReduceMinFloat(Step step) {
  return ReduceFloat(step, kLargestFloat, [](float best, float x) { return Min(best, x); });
}

}  // namespace sprat
