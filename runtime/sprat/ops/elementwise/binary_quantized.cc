// Arithmetic on two quantized tensors.
#include "sprat/kernels/reference/add.h"
#include "sprat/kernels/reference/mul.h"
#include "sprat/ops/elementwise/binary_layer.h"
#include "sprat/ops/elementwise/scaling.h"

namespace sprat {
namespace {

SPRAT_COLD bool PrepareSum(OpContext& op, DataType type, Kernel kernel) {
  BinaryLayer layer;
  if (!AnalyzeQuantizedBinary(op, type, &layer)) return false;
  auto* params = AddBinaryStep<AddParams>(op, kernel, layer);
  if (params == nullptr) return false;
  params->add = DeriveAdd(op, layer);
  return true;
}

SPRAT_COLD bool PrepareProduct(OpContext& op, DataType type, Kernel kernel) {
  BinaryLayer layer;
  if (!AnalyzeQuantizedBinary(op, type, &layer)) return false;
  auto* params = AddBinaryStep<MulParams>(op, kernel, layer);
  if (params == nullptr) return false;
  params->mul = DeriveMul(op, layer);
  return true;
}

SPRAT_COLD bool PrepareQuotient(OpContext& op, DataType type, Kernel kernel) {
  BinaryLayer layer;
  if (!AnalyzeQuantizedBinary(op, type, &layer)) return false;
  auto* params = AddBinaryStep<MulParams>(op, kernel, layer);
  if (params == nullptr) return false;
  const float ratio = layer.a.scale() / (layer.b.scale() * layer.output.scale());
  params->mul = {layer.a.zero_point(), layer.b.zero_point(),
                 MakeResultStage(op, QuantizeMultiplier(ratio), layer.output, layer.activation)};
  return true;
}

SPRAT_COLD bool PrepareSlopes(OpContext& op, DataType type, Kernel kernel) {
  BinaryLayer layer;
  if (!ReadBinary(op, &layer)) return false;
  const DataType slope_type = type == DataType::kInt16 ? DataType::kInt8 : type;
  if (layer.a.type != type || layer.b.type != slope_type || layer.output.type != type) {
    return op.Decline();
  }
  if (!InferBinary(op, &layer) || !op.ExpectQuantized(layer.a) || !op.ExpectQuantized(layer.b) ||
      !op.ExpectQuantized(layer.output)) {
    return false;
  }
  auto* params = AddBinaryStep<PreluParams>(op, kernel, layer);
  if (params == nullptr) return false;
  params->negative = DeriveMul(op, layer);
  params->positive = QuantizeMultiplier(double{layer.a.scale()} / layer.output.scale());
  return true;
}

}  // namespace

SPRAT_COLD bool PrepareAddInt8(OpContext& op) {
  return PrepareSum(op, DataType::kInt8, SPRAT_KERNEL(AddInt8));
}

SPRAT_COLD bool PrepareAddUint8(OpContext& op) {
  return PrepareSum(op, DataType::kUint8, SPRAT_KERNEL(AddUint8));
}

SPRAT_COLD bool PrepareAddInt16(OpContext& op) {
  return PrepareSum(op, DataType::kInt16, SPRAT_KERNEL(AddInt16));
}

SPRAT_COLD bool PrepareSubInt8(OpContext& op) {
  return PrepareSum(op, DataType::kInt8, SPRAT_KERNEL(AddInt8));
}

SPRAT_COLD bool PrepareSubUint8(OpContext& op) {
  return PrepareSum(op, DataType::kUint8, SPRAT_KERNEL(AddUint8));
}

SPRAT_COLD bool PrepareSubInt16(OpContext& op) {
  return PrepareSum(op, DataType::kInt16, SPRAT_KERNEL(AddInt16));
}

SPRAT_COLD bool PrepareSquaredDifferenceInt8(OpContext& op) {
  return PrepareSum(op, DataType::kInt8, SPRAT_KERNEL(SquaredDifferenceInt8));
}

SPRAT_COLD bool PrepareSquaredDifferenceUint8(OpContext& op) {
  return PrepareSum(op, DataType::kUint8, SPRAT_KERNEL(SquaredDifferenceUint8));
}

SPRAT_COLD bool PrepareSquaredDifferenceInt16(OpContext& op) {
  return PrepareSum(op, DataType::kInt16, SPRAT_KERNEL(SquaredDifferenceInt16));
}

SPRAT_COLD bool PrepareMulInt8(OpContext& op) {
  return PrepareProduct(op, DataType::kInt8, SPRAT_KERNEL(MulInt8));
}

SPRAT_COLD bool PrepareMulUint8(OpContext& op) {
  return PrepareProduct(op, DataType::kUint8, SPRAT_KERNEL(MulUint8));
}

SPRAT_COLD bool PrepareMulInt16(OpContext& op) {
  return PrepareProduct(op, DataType::kInt16, SPRAT_KERNEL(MulInt16));
}

SPRAT_COLD bool PrepareDivInt8(OpContext& op) {
  return PrepareQuotient(op, DataType::kInt8, SPRAT_KERNEL(DivInt8));
}

SPRAT_COLD bool PrepareDivUint8(OpContext& op) {
  return PrepareQuotient(op, DataType::kUint8, SPRAT_KERNEL(DivUint8));
}

SPRAT_COLD bool PrepareDivInt16(OpContext& op) {
  return PrepareQuotient(op, DataType::kInt16, SPRAT_KERNEL(DivInt16));
}

SPRAT_COLD bool PreparePreluInt8(OpContext& op) {
  return PrepareSlopes(op, DataType::kInt8, SPRAT_KERNEL(PreluInt8));
}

SPRAT_COLD bool PreparePreluUint8(OpContext& op) {
  return PrepareSlopes(op, DataType::kUint8, SPRAT_KERNEL(PreluUint8));
}

SPRAT_COLD bool PreparePreluInt16(OpContext& op) {
  return PrepareSlopes(op, DataType::kInt16, SPRAT_KERNEL(PreluInt16));
}

}  // namespace sprat
