#include "sprat/kernels/reference/reduce_quantized.h"

#include "sprat/kernels/reference/integers.h"
#include "sprat/math/fixed.h"

namespace sprat {

Code SumInt8(Step step) {
  const auto& params = step.params<SumParams>();
  const auto* input = step.In<int8_t>(params.reduction.input);
  auto* output = step.Out<int8_t>(params.reduction.output);
  return Reduce(
      PlanOf<SumParams>(step), -params.sum.count * params.sum.input_zero_point,
      [=](int32_t sum, int32_t at) { return sum + input[at]; },
      [&](int32_t sum, int32_t at) {
        output[at] = static_cast<int8_t>(params.sum.output.Apply(sum));
      });
}

Code SumQuantized(Step step) {
  const auto& params = step.params<SumParams>();
  const DataType type = params.type;
  const ResultStage& stage = params.sum.output;
  const uint8_t* input = step.In(params.reduction.input);
  uint8_t* output = step.Out(params.reduction.output);
  return Reduce(
      PlanOf<SumParams>(step), -int64_t{params.sum.count} * params.sum.input_zero_point,
      [=](int64_t sum, int32_t at) { return sum + LoadInteger<int32_t>(type, input, at); },
      [&](int64_t sum, int32_t at) {
        StoreInteger(type, output, at, stage.Place(RescaleSaturating(sum, stage.multiplier)));
      });
}

Code ReduceProdQuantized(Step step) {
  struct Partial {
    bool started;
    int32_t product;
  };
  const auto& params = step.params<SumParams>();
  const ResultStage& stage = params.sum.output;
  const uint8_t* input = step.In(params.reduction.input);
  uint8_t* output = step.Out(params.reduction.output);
  return Reduce(
      PlanOf<SumParams>(step), Partial{false, 1},
      [&](Partial so_far, int32_t at) {
        const int32_t factor =
            LoadInteger<int32_t>(params.type, input, at) - params.sum.input_zero_point;
        return Partial{true, so_far.started
                                 ? RescaleWide(int64_t{so_far.product} * factor, stage.multiplier)
                                 : factor};
      },
      [&](Partial all, int32_t at) {
        StoreInteger(params.type, output, at,
                     stage.Place(RescaleWide(all.product, stage.multiplier)));
      });
}

}  // namespace sprat
