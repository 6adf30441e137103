#include "sprat/ops/elementwise/scaling.h"

#include "sprat/ops/elementwise/type_set.h"

namespace sprat {
namespace {

SPRAT_COLD bool IsQuantizedAs(const Tensor& tensor, int32_t steps, int32_t zero_point) {
  const float unit = tensor.scale() * static_cast<float>(steps);
  return tensor.zero_point() == zero_point && unit >= 0.999F && unit <= 1.001F;
}

}  // namespace

SPRAT_COLD ResultStage MakeResultStage(OpContext& op, Multiplier multiplier, const Tensor& output,
                                       Activation activation) {
  const IntRange range = QuantizedRange(activation, output);
  op.Note("output_multiplier", multiplier.value);
  op.Note("output_shift", multiplier.shift);
  op.Note("activation_min", range.min);
  op.Note("activation_max", range.max);
  return {multiplier, output.zero_point(), range.min, range.max};
}

SPRAT_COLD bool IsQuantized(const Tensor& tensor) {
  return kQuantizedTypes.Has(tensor.type) && !tensor.quantization.scales.empty();
}

SPRAT_COLD bool SharesQuantization(const Tensor& a, const Tensor& b) {
  return a.scale() == b.scale() && a.zero_point() == b.zero_point();
}

SPRAT_COLD void WarnIfRescaled(OpContext& op, const Tensor& input, const Tensor& output) {
  if (input.type == DataType::kFloat32 || SharesQuantization(input, output)) return;
  op.Warn(
      input,
      SPRAT_TEXT("its quantization differs from the output's, but its values are not rescaled"));
}

SPRAT_COLD bool ExpectSymmetric(OpContext& op, const Tensor& tensor) {
  return tensor.zero_point() == 0 ||
         op.Invalid(tensor, SPRAT_TEXT("its zero point is {}, but must be 0"), tensor.zero_point());
}

SPRAT_COLD bool ExpectFixedOutput(OpContext& op, const Tensor& output, int32_t steps,
                                  int32_t zero_point) {
  return IsQuantizedAs(output, steps, zero_point) ||
         op.Invalid(output, SPRAT_TEXT("the output must have scale 1/{} and zero point {}"), steps,
                    zero_point);
}

SPRAT_COLD void WarnUnlessFixedOutput(OpContext& op, const Tensor& output, int32_t steps,
                                      int32_t zero_point) {
  if (IsQuantizedAs(output, steps, zero_point)) return;
  op.Warn(output, SPRAT_TEXT("it is computed with scale 1/{} and zero point {}, not its own"),
          steps, zero_point);
}

}  // namespace sprat
