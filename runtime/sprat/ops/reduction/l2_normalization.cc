#include "sprat/kernels/reference/l2_normalization.h"

#include "sprat/kernels/reference/integers.h"
#include "sprat/ops/elementwise/scaling.h"
#include "sprat/ops/reduction/row_layer.h"

namespace sprat {
namespace {

constexpr int kActivationField = 0;

SPRAT_COLD bool ExpectNoActivation(OpContext& op) {
  const int32_t activation = op.options().Get<uint8_t>(kActivationField);
  return activation == 0 ||
         op.Unsupported(SPRAT_TEXT("fused activation {} is not supported"), activation);
}

}  // namespace

SPRAT_COLD bool PrepareL2NormalizationFloat(OpContext& op) {
  UnaryLayer layer;
  if (!AnalyzeUnary(op, DataType::kFloat32, &layer) || !ExpectNoActivation(op)) return false;
  auto* rows = op.AddStep<RowParams>(SPRAT_KERNEL(L2NormalizeFloat));
  if (rows == nullptr) return false;
  BindRows(op, layer, rows);
  return true;
}

SPRAT_COLD bool PrepareL2NormalizationBytes(OpContext& op) {
  UnaryLayer layer;
  if (!AnalyzeQuantizedUnary(op, kByteTypes, &layer) || !ExpectNoActivation(op)) return false;
  const int32_t flip = OrderFlip(layer.input.type);
  WarnUnlessFixedOutput(op, layer.output, 128, 128 - flip);
  auto* params = AddRowStep<L2Normalize8Params>(op, SPRAT_KERNEL(L2Normalize8), layer);
  if (params == nullptr) return false;
  params->flip = flip;
  params->zero_point = layer.input.zero_point() + flip;
  return true;
}

}  // namespace sprat
