// CAST, and DEQUANTIZE of float16, which is a cast too.
#include "sprat/kernels/reference/cast.h"

#include "sprat/ops/elementwise/unary_layer.h"

namespace sprat {
namespace {

constexpr TypeSet kWholeTypes = kIntegerTypes | DataType::kBool;

SPRAT_COLD bool Prepare(OpContext& op, TypeSet from, TypeSet to, Kernel kernel) {
  UnaryLayer layer;
  if (!AnalyzeConversion(op, from, to, &layer)) return false;
  const bool same_bits = kIntegerTypes.Has(layer.input.type) &&
                         kIntegerTypes.Has(layer.output.type) &&
                         ElementBits(layer.input.type) == ElementBits(layer.output.type);
  if (same_bits || layer.input.type == layer.output.type) {
    return op.Alias(layer.output, layer.input);
  }
  auto* params = AddUnaryStep<CastParams>(op, kernel, layer);
  if (params == nullptr) return false;
  params->from = layer.input.type;
  params->to = layer.output.type;
  return true;
}

}  // namespace

SPRAT_COLD bool PrepareCastInteger(OpContext& op) {
  return Prepare(op, kWholeTypes, kWholeTypes, SPRAT_KERNEL(CastInteger));
}

SPRAT_COLD bool PrepareCastToFloat(OpContext& op) {
  return Prepare(op, kWholeTypes | DataType::kFloat16 | DataType::kFloat32, DataType::kFloat32,
                 SPRAT_KERNEL(CastToFloat));
}

SPRAT_COLD bool PrepareCastFromFloat(OpContext& op) {
  return Prepare(op, DataType::kFloat32, kWholeTypes | DataType::kFloat16,
                 SPRAT_KERNEL(CastFromFloat));
}

SPRAT_COLD bool PrepareDequantizeFloat16(OpContext& op) {
  return Prepare(op, DataType::kFloat16, DataType::kFloat32, SPRAT_KERNEL(WidenFloat16));
}

}  // namespace sprat
