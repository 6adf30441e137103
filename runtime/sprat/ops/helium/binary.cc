// ADD, SUB and MUL for Helium.
#include "sprat/kernels/helium/binary.h"

#include "sprat/ops/elementwise/binary_layer.h"

namespace sprat {
namespace helium {
namespace {

SPRAT_COLD bool AddExactSum(OpContext& op, const BinaryLayer& layer) {
  const bool swapped = layer.a.scale() < layer.b.scale();
  const Tensor* const inputs[] = {swapped ? &layer.b : &layer.a, swapped ? &layer.a : &layer.b};
  auto* p = AddBroadcastStep<SumParams>(op, SPRAT_KERNEL(HeliumAdd), inputs, layer.output);
  if (p == nullptr) return false;
  const QuantizedAdd add = DeriveAdd(op, layer);
  const InputStage& a = swapped ? add.b : add.a;
  const InputStage& b = swapped ? add.a : add.b;
  // The common scale is twice the larger one.
  const int32_t a_factor = (swapped ? add.b_sign : 1) * (1 << (kSumShift - 1));
  p->sum = {
      a_factor,  -a.zero_point * a_factor, swapped ? 1 : add.b_sign, b.zero_point, b.multiplier,
      add.output};
  return true;
}

}  // namespace
}  // namespace helium

SPRAT_COLD bool PrepareAddHelium(OpContext& op) {
  BinaryLayer layer;
  if (!AnalyzeQuantizedBinary(op, DataType::kInt8, &layer)) return false;
  // Past this ratio the sum would be shifted left.
  const bool too_fine = Max(layer.a.scale(), layer.b.scale()) >= layer.output.scale() * 0x1p18F;
  if (layer.output.elements() == 0 || too_fine) return op.Decline();
  return helium::AddExactSum(op, layer);
}

SPRAT_COLD bool PrepareSubHelium(OpContext& op) { return PrepareAddHelium(op); }

SPRAT_COLD bool PrepareMulHelium(OpContext& op) {
  BinaryLayer layer;
  if (!AnalyzeQuantizedBinary(op, DataType::kInt8, &layer)) return false;
  if (layer.output.elements() == 0) return op.Decline();
  auto* p = AddBinaryStep<MulParams>(op, SPRAT_KERNEL(HeliumMul), layer);
  if (p == nullptr) return false;
  p->mul = DeriveMul(op, layer);
  return true;
}

}  // namespace sprat
