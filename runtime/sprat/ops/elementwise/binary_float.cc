// Arithmetic on two float tensors.
#include "sprat/kernels/reference/binary_float.h"

#include "sprat/ops/elementwise/binary_layer.h"

namespace sprat {
namespace {

SPRAT_COLD bool Prepare(OpContext& op, Kernel kernel) {
  BinaryLayer layer;
  if (!AnalyzeBinary(op, DataType::kFloat32, &layer)) return false;
  auto* params = AddBinaryStep<BinaryFloatParams>(op, kernel, layer);
  if (params == nullptr) return false;
  const FloatRange range = RealRange(layer.activation);
  params->min = range.min;
  params->max = range.max;
  return true;
}

}  // namespace

SPRAT_COLD bool PrepareAddFloat(OpContext& op) { return Prepare(op, SPRAT_KERNEL(AddFloat)); }
SPRAT_COLD bool PrepareSubFloat(OpContext& op) { return Prepare(op, SPRAT_KERNEL(SubFloat)); }
SPRAT_COLD bool PrepareMulFloat(OpContext& op) { return Prepare(op, SPRAT_KERNEL(MulFloat)); }
SPRAT_COLD bool PrepareDivFloat(OpContext& op) { return Prepare(op, SPRAT_KERNEL(DivFloat)); }
SPRAT_COLD bool PreparePowFloat(OpContext& op) { return Prepare(op, SPRAT_KERNEL(PowFloat)); }
SPRAT_COLD bool PreparePreluFloat(OpContext& op) { return Prepare(op, SPRAT_KERNEL(PreluFloat)); }

SPRAT_COLD bool PrepareFloorDivFloat(OpContext& op) {
  return Prepare(op, SPRAT_KERNEL(FloorDivFloat));
}

SPRAT_COLD bool PrepareFloorModFloat(OpContext& op) {
  return Prepare(op, SPRAT_KERNEL(FloorModFloat));
}

SPRAT_COLD bool PrepareMaximumFloat(OpContext& op) {
  return Prepare(op, SPRAT_KERNEL(MaximumFloat));
}

SPRAT_COLD bool PrepareMinimumFloat(OpContext& op) {
  return Prepare(op, SPRAT_KERNEL(MinimumFloat));
}

SPRAT_COLD bool PrepareSquaredDifferenceFloat(OpContext& op) {
  return Prepare(op, SPRAT_KERNEL(SquaredDifferenceFloat));
}

}  // namespace sprat
