#include "sprat/kernels/reference/reduce_integer.h"

#include "sprat/kernels/reference/integers.h"

namespace sprat {
namespace {

template <typename State, typename Fold, typename Finish>
SPRAT_INLINE Code ReduceIntegers(Step step, State initial, Fold fold, Finish finish) {
  const auto& params = step.params<ReduceIntegerParams>();
  const DataType type = params.type;
  const uint8_t* input = step.In(params.reduction.input);
  uint8_t* output = step.Out(params.reduction.output);
  return Reduce(
      PlanOf<ReduceIntegerParams>(step), initial,
      [&](State state, int32_t at) {
        return fold(state, static_cast<State>(LoadInteger<int64_t>(type, input, at)));
      },
      [&](State state, int32_t at) {
        StoreInteger(type, output, at, finish(static_cast<int64_t>(state)));
      });
}

int64_t Unchanged(int64_t x) { return x; }

}  // namespace

Code SumInteger(Step step) {
  const int32_t divisor = step.params<ReduceIntegerParams>().divisor;
  return ReduceIntegers(
      step, uint64_t{0}, [](uint64_t sum, uint64_t x) { return sum + x; },
      [divisor](int64_t sum) { return sum / divisor; });
}

Code ReduceProdInteger(Step step) {
  return ReduceIntegers(
      step, uint64_t{1}, [](uint64_t product, uint64_t x) { return product * x; }, Unchanged);
}

Code ReduceExtremumInteger(Step step) {
  const auto& params = step.params<ReduceIntegerParams>();
  // Inverting the bits reverses the order.
  const int64_t flip = params.lowest ? -1 : 0;
  const int64_t floor = params.type == DataType::kInt64 ? INT64_MIN : RangeOf(params.type).min;
  return ReduceIntegers(
      step, floor, [flip](int64_t best, int64_t x) { return Max(best, x ^ flip); },
      [flip](int64_t best) { return best ^ flip; });
}

Code ReduceExtremum8(Step step) {
  const auto& params = step.params<ReduceIntegerParams>();
  const int32_t flip = OrderFlip(params.type) ^ (params.lowest ? 0xFF : 0);
  const uint8_t* input = step.In(params.reduction.input);
  uint8_t* output = step.Out(params.reduction.output);
  return Reduce(
      PlanOf<ReduceIntegerParams>(step), int32_t{0},
      [=](int32_t best, int32_t at) { return Max<int32_t>(best, input[at] ^ flip); },
      [=](int32_t best, int32_t at) { output[at] = static_cast<uint8_t>(best ^ flip); });
}

Code ReduceBool(Step step) {
  const auto& params = step.params<ReduceIntegerParams>();
  const bool all = params.lowest;
  const uint8_t* input = step.In(params.reduction.input);
  uint8_t* output = step.Out(params.reduction.output);
  return Reduce(
      PlanOf<ReduceIntegerParams>(step), all,
      [=](bool so_far, int32_t at) { return (input[at] != 0) == all ? so_far : !all; },
      [=](bool result, int32_t at) { output[at] = result ? 1 : 0; });
}

}  // namespace sprat
