#include "sprat/kernels/reference/unary16.h"

#include "sprat/kernels/reference/interpolated.h"
#include "sprat/math/root.h"

namespace sprat {

Code LogisticInt16(Step step) {
  const SigmoidScale scale = step.params<Sigmoid16Params>().scale;
  return MapElements<int16_t>(step, [scale](int16_t x) { return Logistic16(scale.Apply(x)); });
}

Code TanhInt16(Step step) {
  const SigmoidScale scale = step.params<Sigmoid16Params>().scale;
  return MapElements<int16_t>(step, [scale](int16_t x) { return Tanh16(scale.Apply(x)); });
}

Code TwoSlopesInt16(Step step) {
  const TwoSlopes slopes = step.params<TwoSlopesParams>().slopes;
  return MapElements<int16_t>(step, [&slopes](int16_t x) { return slopes.Apply(x); });
}

Code Lookup16(Step step) {
  const auto* table = step.In<InterpolatedTable>(step.params<Lookup16Params>().table);
  return MapElements<int16_t>(step, [table](int16_t x) { return table->At(x); });
}

Code RootInt16(Step step) {
  const Root16Params params = step.params<Root16Params>();
  Code code = Code::kOk;
  MapElements<int16_t>(step, [&](int16_t x) {
    if (x < 0) code = Code::kOutOfDomain;
    const float root = Sqrt(params.input_scale * static_cast<float>(x));
    const float steps =
        Min<float>(INT16_MAX, (params.reciprocal ? 1 / root : root) / params.output_scale);
    // For the plain root the format cuts the fraction off.
    return params.reciprocal ? NearestInteger(steps) : static_cast<int32_t>(steps);
  });
  return code;
}

}  // namespace sprat
