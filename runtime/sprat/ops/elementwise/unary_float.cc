// Functions of one float.
#include "sprat/kernels/reference/unary_float.h"

#include "sprat/math/rounding.h"
#include "sprat/ops/elementwise/unary_layer.h"

namespace sprat {
namespace {

constexpr int kAlphaField = 0;
constexpr int kApproximateField = 0;

template <typename Params>
SPRAT_COLD Params* AddFloatStep(OpContext& op, Kernel kernel) {
  UnaryLayer layer;
  return AnalyzeUnary(op, DataType::kFloat32, &layer) ? AddUnaryStep<Params>(op, kernel, layer)
                                                      : nullptr;
}

SPRAT_COLD bool Prepare(OpContext& op, Kernel kernel) {
  return AddFloatStep<UnaryParams>(op, kernel) != nullptr;
}

SPRAT_COLD bool PrepareClamp(OpContext& op, float min, float max) {
  auto* params = AddFloatStep<ClampFloatParams>(op, SPRAT_KERNEL(ClampFloat));
  if (params == nullptr) return false;
  params->min = min;
  params->max = max;
  return true;
}

}  // namespace

SPRAT_COLD bool PrepareAbsFloat(OpContext& op) { return Prepare(op, SPRAT_KERNEL(AbsFloat)); }
SPRAT_COLD bool PrepareNegFloat(OpContext& op) { return Prepare(op, SPRAT_KERNEL(NegFloat)); }
SPRAT_COLD bool PrepareSignFloat(OpContext& op) { return Prepare(op, SPRAT_KERNEL(SignFloat)); }
SPRAT_COLD bool PrepareSqrtFloat(OpContext& op) { return Prepare(op, SPRAT_KERNEL(SqrtFloat)); }
SPRAT_COLD bool PrepareRsqrtFloat(OpContext& op) { return Prepare(op, SPRAT_KERNEL(RsqrtFloat)); }
SPRAT_COLD bool PrepareExpFloat(OpContext& op) { return Prepare(op, SPRAT_KERNEL(ExpFloat)); }
SPRAT_COLD bool PrepareLogFloat(OpContext& op) { return Prepare(op, SPRAT_KERNEL(LogFloat)); }
SPRAT_COLD bool PrepareSinFloat(OpContext& op) { return Prepare(op, SPRAT_KERNEL(SinFloat)); }
SPRAT_COLD bool PrepareCosFloat(OpContext& op) { return Prepare(op, SPRAT_KERNEL(CosFloat)); }
SPRAT_COLD bool PrepareFloorFloat(OpContext& op) { return Prepare(op, SPRAT_KERNEL(FloorFloat)); }
SPRAT_COLD bool PrepareCeilFloat(OpContext& op) { return Prepare(op, SPRAT_KERNEL(CeilFloat)); }
SPRAT_COLD bool PrepareRoundFloat(OpContext& op) { return Prepare(op, SPRAT_KERNEL(RoundFloat)); }
SPRAT_COLD bool PrepareTanhFloat(OpContext& op) { return Prepare(op, SPRAT_KERNEL(TanhFloat)); }
SPRAT_COLD bool PrepareEluFloat(OpContext& op) { return Prepare(op, SPRAT_KERNEL(EluFloat)); }

SPRAT_COLD bool PrepareSquareFloat(OpContext& op) { return Prepare(op, SPRAT_KERNEL(SquareFloat)); }

SPRAT_COLD bool PrepareLogisticFloat(OpContext& op) {
  return Prepare(op, SPRAT_KERNEL(LogisticFloat));
}

SPRAT_COLD bool PrepareHardSwishFloat(OpContext& op) {
  return Prepare(op, SPRAT_KERNEL(HardSwishFloat));
}

SPRAT_COLD bool PrepareGeluFloat(OpContext& op) {
  const bool approximate = op.options().GetBool(kApproximateField);
  return Prepare(op, approximate ? SPRAT_KERNEL(GeluTanhFloat) : SPRAT_KERNEL(GeluFloat));
}

SPRAT_COLD bool PrepareReluFloat(OpContext& op) { return PrepareClamp(op, 0, kInfinity); }
SPRAT_COLD bool PrepareRelu6Float(OpContext& op) { return PrepareClamp(op, 0, 6); }
SPRAT_COLD bool PrepareRelu0To1Float(OpContext& op) { return PrepareClamp(op, 0, 1); }
SPRAT_COLD bool PrepareReluN1To1Float(OpContext& op) { return PrepareClamp(op, -1, 1); }

SPRAT_COLD bool PrepareLeakyReluFloat(OpContext& op) {
  auto* params = AddFloatStep<LeakyReluFloatParams>(op, SPRAT_KERNEL(LeakyReluFloat));
  if (params == nullptr) return false;
  params->slope = op.options().Get<float>(kAlphaField);
  return IsFinite(params->slope) || op.Invalid(SPRAT_TEXT("alpha must be finite"));
}

}  // namespace sprat
