// A low-rank filter over time. Each filter turns the input into one feature, and remembers its last
// few; each output weighs the memories of `rank` neighbouring filters.
#ifndef SPRAT_KERNELS_REFERENCE_SVDF_H_
#define SPRAT_KERNELS_REFERENCE_SVDF_H_

#include <stdint.h>

#include "sprat/kernels/reference/weighted_sum.h"
#include "sprat/kernels/step.h"

namespace sprat {

struct SvdfParams {
  Ref input;
  Ref output;
  Ref state;    // [batch][filter][memory], oldest first.
  Ref scratch;  // A feature for each filter.
  int32_t batches;
  int32_t inputs;
  int32_t units;
  int32_t rank;
  int32_t memory;
  WeightParams feature;
  WeightParams time;
};

using SvdfFeature16Form = IntegerForm<int8_t, int8_t, uint32_t, int16_t>;
using SvdfTime16Form = IntegerForm<int16_t, int16_t, uint32_t, int8_t>;

// The layer, around either kind of matrix product.
template <typename FeatureForm, typename TimeForm, typename Product>
Code RunSvdf(Step step) {
  using State = typename TimeForm::Input;
  const auto& p = step.params<SvdfParams>();
  const FeatureForm feature(step, p.feature);
  const TimeForm time(step, p.time);
  const int32_t filters = p.units * p.rank;
  const int32_t span = p.rank * p.memory;
  State* features = step.Out<State>(p.scratch);
  for (int32_t batch = 0; batch < p.batches; ++batch) {
    const auto* input = step.In<typename FeatureForm::Input>(p.input) + batch * p.inputs;
    auto* output = step.Out<typename TimeForm::Output>(p.output) + batch * p.units;
    State* state = step.Out<State>(p.state) + batch * filters * p.memory;
    Product::Apply(feature, input, {0, filters, p.inputs}, features);
    __builtin_memmove(state, state + 1,
                      static_cast<size_t>(filters * p.memory - 1) * sizeof(State));
    for (int32_t f = 0; f < filters; ++f) {
      // The format adds the zero point after it has saturated the feature, so this may wrap.
      state[(f + 1) * p.memory - 1] = static_cast<State>(features[f] + time.input_zero_point());
    }
    for (int32_t u = 0; u < p.units; ++u) {
      Product::Apply(time, state + u * span, {u, 1, span}, output);
    }
  }
  return Code::kOk;
}

Code SvdfFloat(Step step);
Code SvdfHybrid(Step step);
Code SvdfInt8(Step step);
Code SvdfInt8State16(Step step);

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_SVDF_H_
