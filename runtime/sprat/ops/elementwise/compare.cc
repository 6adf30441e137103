// The six comparisons.
#include "sprat/kernels/reference/compare.h"

#include "sprat/ops/elementwise/binary_layer.h"
#include "sprat/ops/elementwise/scaling.h"

namespace sprat {
namespace {

SPRAT_COLD uint8_t OutcomesOf(Op code) {
  switch (code) {
    case Op::kEqual:
      return kIsEqual;
    case Op::kLess:
      return kIsLess;
    case Op::kLessEqual:
      return kIsLess | kIsEqual;
    case Op::kGreater:
      return kIsGreater;
    case Op::kGreaterEqual:
      return kIsGreater | kIsEqual;
    default:
      return kIsLess | kIsGreater | kIsUnordered;
  }
}

SPRAT_COLD bool Analyze(OpContext& op, TypeSet types, bool quantized, BinaryLayer* layer) {
  if (!ReadBinary(op, layer)) return false;
  if (!types.Has(layer->a.type) || layer->b.type != layer->a.type ||
      layer->output.type != DataType::kBool ||
      (IsQuantized(layer->a) || IsQuantized(layer->b)) != quantized) {
    return op.Decline();
  }
  return InferBinary(op, layer);
}

SPRAT_COLD bool PrepareStored(OpContext& op, TypeSet types, Kernel kernel) {
  BinaryLayer layer;
  if (!Analyze(op, types, false, &layer)) return false;
  auto* params = AddBinaryStep<CompareParams>(op, kernel, layer);
  if (params == nullptr) return false;
  params->outcomes = OutcomesOf(op.code());
  params->type = layer.a.type;
  return true;
}

SPRAT_COLD bool CompareFloats(OpContext& op) {
  return PrepareStored(op, DataType::kFloat32, SPRAT_KERNEL(CompareFloat));
}

SPRAT_COLD bool CompareIntegers(OpContext& op) {
  return PrepareStored(op, kIntegerTypes | DataType::kBool, SPRAT_KERNEL(CompareInteger));
}

SPRAT_COLD Kernel QuantizedKernel(DataType type) {
  if (type == DataType::kInt8) return SPRAT_KERNEL(CompareInt8);
  return type == DataType::kUint8 ? SPRAT_KERNEL(CompareUint8) : SPRAT_KERNEL(CompareInt16);
}

SPRAT_COLD bool CompareQuantized(OpContext& op) {
  BinaryLayer layer;
  if (!Analyze(op, kQuantizedTypes, true, &layer) || !op.ExpectQuantized(layer.a) ||
      !op.ExpectQuantized(layer.b)) {
    return false;
  }
  auto* params = AddBinaryStep<CompareQuantizedParams>(op, QuantizedKernel(layer.a.type), layer);
  if (params == nullptr) return false;
  params->outcomes = OutcomesOf(op.code());
  // The format compares 8-bit values in real steps of 1/256, which needs scales below one. Anything
  // else is compared in fine steps of the larger scale.
  const float larger = Max(layer.a.scale(), layer.b.scale());
  const bool in_real_steps = layer.a.type != DataType::kInt16 && larger < 1;
  const double unit = in_real_steps ? 1 : 2.0 * larger;
  const int32_t left_shift = in_real_steps ? 8 : 15;
  params->a = {layer.a.zero_point(), left_shift, QuantizeMultiplier(layer.a.scale() / unit)};
  params->b = {layer.b.zero_point(), left_shift, QuantizeMultiplier(layer.b.scale() / unit)};
  return true;
}

}  // namespace

SPRAT_COLD bool PrepareEqualFloat(OpContext& op) { return CompareFloats(op); }
SPRAT_COLD bool PrepareEqualInteger(OpContext& op) { return CompareIntegers(op); }
SPRAT_COLD bool PrepareEqualQuantized(OpContext& op) { return CompareQuantized(op); }

SPRAT_COLD bool PrepareNotEqualFloat(OpContext& op) { return CompareFloats(op); }
SPRAT_COLD bool PrepareNotEqualInteger(OpContext& op) { return CompareIntegers(op); }
SPRAT_COLD bool PrepareNotEqualQuantized(OpContext& op) { return CompareQuantized(op); }

SPRAT_COLD bool PrepareLessFloat(OpContext& op) { return CompareFloats(op); }
SPRAT_COLD bool PrepareLessInteger(OpContext& op) { return CompareIntegers(op); }
SPRAT_COLD bool PrepareLessQuantized(OpContext& op) { return CompareQuantized(op); }

SPRAT_COLD bool PrepareLessEqualFloat(OpContext& op) { return CompareFloats(op); }
SPRAT_COLD bool PrepareLessEqualInteger(OpContext& op) { return CompareIntegers(op); }
SPRAT_COLD bool PrepareLessEqualQuantized(OpContext& op) { return CompareQuantized(op); }

SPRAT_COLD bool PrepareGreaterFloat(OpContext& op) { return CompareFloats(op); }
SPRAT_COLD bool PrepareGreaterInteger(OpContext& op) { return CompareIntegers(op); }
SPRAT_COLD bool PrepareGreaterQuantized(OpContext& op) { return CompareQuantized(op); }

SPRAT_COLD bool PrepareGreaterEqualFloat(OpContext& op) { return CompareFloats(op); }
SPRAT_COLD bool PrepareGreaterEqualInteger(OpContext& op) { return CompareIntegers(op); }
SPRAT_COLD bool PrepareGreaterEqualQuantized(OpContext& op) { return CompareQuantized(op); }

}  // namespace sprat
