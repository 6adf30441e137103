// Arithmetic on integers as they are stored.
#include "sprat/kernels/reference/binary_integer.h"

#include "sprat/kernels/reference/integers.h"
#include "sprat/ops/elementwise/binary_layer.h"
#include "sprat/ops/elementwise/scaling.h"

namespace sprat {
namespace {

using Operation = IntegerOperation;

constexpr TypeSet kWideTypes = TypeSet(DataType::kInt64) | DataType::kUint32;

SPRAT_COLD bool Prepare(OpContext& op, Operation operation, TypeSet types, Kernel kernel) {
  BinaryLayer layer;
  if (!AnalyzeBinary(op, types, &layer)) return false;
  if (IsQuantized(layer.output)) return op.Decline();
  auto* params = AddBinaryStep<BinaryIntegerParams>(op, kernel, layer);
  if (params == nullptr) return false;
  params->operation = operation;
  params->type = layer.output.type;
  params->clamps = layer.activation != Activation::kNone;
  const FloatRange range = RealRange(layer.activation);
  params->min = RoundToInt(range.min);
  params->max = RoundToInt(range.max);
  return true;
}

SPRAT_COLD bool PrepareWords(OpContext& op, Operation operation) {
  return Prepare(op, operation, DataType::kInt32, SPRAT_KERNEL(BinaryInt32));
}

SPRAT_COLD bool PrepareOthers(OpContext& op, Operation operation,
                              TypeSet narrow_types = kWideTypes) {
  return Prepare(op, operation, kWideTypes | narrow_types, SPRAT_KERNEL(BinaryInteger));
}

SPRAT_COLD bool PrepareExtremum(OpContext& op, TypeSet types, Kernel kernel) {
  BinaryLayer layer;
  if (!AnalyzeBinary(op, types, &layer)) return false;
  WarnIfRescaled(op, layer.a, layer.output);
  WarnIfRescaled(op, layer.b, layer.output);
  auto* params = AddBinaryStep<ExtremumParams>(op, kernel, layer);
  if (params == nullptr) return false;
  const uint32_t sign =
      layer.output.type == DataType::kInt16 ? 0x8000 : OrderFlip(layer.output.type);
  params->flip = op.code() == Op::kMaximum ? sign : ~sign;
  return true;
}

}  // namespace

SPRAT_COLD bool PrepareAddInt32(OpContext& op) { return PrepareWords(op, Operation::kAdd); }

SPRAT_COLD bool PrepareAddInteger(OpContext& op) {
  return PrepareOthers(op, Operation::kAdd, DataType::kInt16);
}

SPRAT_COLD bool PrepareSubInt32(OpContext& op) { return PrepareWords(op, Operation::kSub); }

SPRAT_COLD bool PrepareSubInteger(OpContext& op) {
  return PrepareOthers(op, Operation::kSub, DataType::kInt16);
}

SPRAT_COLD bool PrepareMulInt32(OpContext& op) { return PrepareWords(op, Operation::kMul); }

SPRAT_COLD bool PrepareMulInteger(OpContext& op) {
  return PrepareOthers(op, Operation::kMul, DataType::kInt16);
}

SPRAT_COLD bool PrepareDivInt32(OpContext& op) { return PrepareWords(op, Operation::kDiv); }

SPRAT_COLD bool PrepareDivInteger(OpContext& op) {
  return PrepareOthers(op, Operation::kDiv, DataType::kInt16);
}

SPRAT_COLD bool PreparePowInt32(OpContext& op) { return PrepareWords(op, Operation::kPow); }

SPRAT_COLD bool PreparePowInteger(OpContext& op) {
  return PrepareOthers(op, Operation::kPow, kQuantizedTypes);
}

SPRAT_COLD bool PrepareFloorDivInt32(OpContext& op) {
  return PrepareWords(op, Operation::kFloorDiv);
}

SPRAT_COLD bool PrepareFloorDivInteger(OpContext& op) {
  return PrepareOthers(op, Operation::kFloorDiv, kQuantizedTypes);
}

SPRAT_COLD bool PrepareFloorModInt32(OpContext& op) {
  return PrepareWords(op, Operation::kFloorMod);
}

SPRAT_COLD bool PrepareFloorModInteger(OpContext& op) {
  return PrepareOthers(op, Operation::kFloorMod, kQuantizedTypes);
}

SPRAT_COLD bool PrepareMaximumInt32(OpContext& op) { return PrepareWords(op, Operation::kMaximum); }

SPRAT_COLD bool PrepareMaximumInteger(OpContext& op) {
  return PrepareOthers(op, Operation::kMaximum);
}

SPRAT_COLD bool PrepareMinimumInt32(OpContext& op) { return PrepareWords(op, Operation::kMinimum); }

SPRAT_COLD bool PrepareMinimumInteger(OpContext& op) {
  return PrepareOthers(op, Operation::kMinimum);
}

SPRAT_COLD bool PrepareSquaredDifferenceInt32(OpContext& op) {
  return PrepareWords(op, Operation::kSquaredDifference);
}

SPRAT_COLD bool PrepareSquaredDifferenceInteger(OpContext& op) {
  return PrepareOthers(op, Operation::kSquaredDifference, DataType::kInt16);
}

SPRAT_COLD bool PrepareMaximumBytes(OpContext& op) {
  return PrepareExtremum(op, kByteTypes, SPRAT_KERNEL(Extremum8));
}

SPRAT_COLD bool PrepareMaximumInt16(OpContext& op) {
  return PrepareExtremum(op, DataType::kInt16, SPRAT_KERNEL(Extremum16));
}

SPRAT_COLD bool PrepareMinimumBytes(OpContext& op) { return PrepareMaximumBytes(op); }
SPRAT_COLD bool PrepareMinimumInt16(OpContext& op) { return PrepareMaximumInt16(op); }

}  // namespace sprat
