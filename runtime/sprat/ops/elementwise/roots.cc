// SQRT and RSQRT of quantized values. A negative input is an error at invocation.
#include "sprat/kernels/reference/integers.h"
#include "sprat/kernels/reference/unary16.h"
#include "sprat/math/fixed.h"
#include "sprat/math/root.h"
#include "sprat/ops/elementwise/scaling.h"
#include "sprat/ops/elementwise/unary_layer.h"

namespace sprat {
namespace {

// `function` takes the input less its zero point, and gives the output less its own.
template <typename Function>
SPRAT_COLD bool AddRootTable(OpContext& op, const UnaryLayer& layer, Function function) {
  const int32_t zero_point = layer.input.zero_point();
  const auto entry = [&](int32_t x) {
    return Min<int32_t>(function(Max<int32_t>(x - zero_point, 0)), INT16_MAX) +
           layer.output.zero_point();
  };
  if (zero_point == RangeOf(layer.input.type).min) return AddLookupStep(op, layer, entry);
  auto* params = op.AddStep<CheckedLookupParams>(SPRAT_KERNEL(CheckedLookup8));
  if (params == nullptr) return false;
  params->lowest = zero_point & 0xFF;
  params->flip = OrderFlip(layer.input.type);
  return FillLookup(layer, BindLookup(op, layer, &params->lookup), entry);
}

}  // namespace

SPRAT_COLD bool PrepareSqrtBytes(OpContext& op) {
  UnaryLayer layer;
  return AnalyzeQuantizedUnary(op, kByteTypes, &layer) &&
         AddRootTable(op, layer, [&layer](int32_t steps) {
           // The format cuts the fraction off.
           return RoundToInt(Truncate(Sqrt(layer.input.scale() * static_cast<float>(steps)) /
                                      layer.output.scale()));
         });
}

SPRAT_COLD bool PrepareRsqrtBytes(OpContext& op) {
  constexpr int32_t kFractionBits = 20;
  UnaryLayer layer;
  if (!AnalyzeQuantizedUnary(op, kByteTypes, &layer)) return false;
  const Multiplier scale =
      QuantizeMultiplier(1.0 / (Sqrt(layer.input.scale()) * layer.output.scale()));
  return AddRootTable(op, layer, [scale](int32_t steps) -> int32_t {
    if (steps == 0) return INT16_MAX;
    const Multiplier root = FixedRsqrt(steps);
    const int32_t fixed = Rescale(1, {root.value, root.shift + kFractionBits});
    return RescaleSaturating(fixed, {scale.value, scale.shift - kFractionBits});
  });
}

SPRAT_COLD bool PrepareSqrtInt16(OpContext& op) {
  UnaryLayer layer;
  if (!AnalyzeQuantizedUnary(op, DataType::kInt16, &layer) || !ExpectSymmetric(op, layer.input) ||
      !ExpectSymmetric(op, layer.output)) {
    return false;
  }
  auto* params = AddUnaryStep<Root16Params>(op, SPRAT_KERNEL(RootInt16), layer);
  if (params == nullptr) return false;
  params->input_scale = layer.input.scale();
  params->output_scale = layer.output.scale();
  params->reciprocal = op.code() == Op::kRsqrt;
  return true;
}

SPRAT_COLD bool PrepareRsqrtInt16(OpContext& op) { return PrepareSqrtInt16(op); }

}  // namespace sprat
