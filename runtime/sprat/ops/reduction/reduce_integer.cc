// Reductions of integers and bools as they are stored.
#include "sprat/kernels/reference/reduce_integer.h"

#include "sprat/ops/elementwise/scaling.h"
#include "sprat/ops/reduction/reduce_layer.h"

namespace sprat {
namespace {

SPRAT_COLD bool Prepare(OpContext& op, TypeSet types, Kernel kernel) {
  ReduceLayer layer;
  if (!AnalyzeReduce(op, types, &layer)) return false;
  if (kQuantizedTypes.Has(layer.input.type) && !SharesQuantization(layer.input, layer.output)) {
    return op.Invalid(layer.output, SPRAT_TEXT("its quantization differs from the input's"));
  }
  auto* params = AddReduceStep<ReduceIntegerParams>(op, kernel, layer);
  if (params == nullptr) return false;
  params->divisor = op.code() == Op::kMean ? Max<int32_t>(layer.count(), 1) : 1;
  params->type = layer.input.type;
  params->lowest = op.code() == Op::kReduceMin || op.code() == Op::kReduceAll;
  return true;
}

}  // namespace

SPRAT_COLD bool PrepareSumInteger(OpContext& op) {
  return Prepare(op, kIndexTypes, SPRAT_KERNEL(SumInteger));
}

SPRAT_COLD bool PrepareReduceProdInteger(OpContext& op) {
  return Prepare(op, kIndexTypes, SPRAT_KERNEL(ReduceProdInteger));
}

SPRAT_COLD bool PrepareReduceMaxInteger(OpContext& op) {
  return Prepare(op, kIndexTypes | DataType::kInt16, SPRAT_KERNEL(ReduceExtremumInteger));
}

SPRAT_COLD bool PrepareReduceMaxBytes(OpContext& op) {
  return Prepare(op, kByteTypes, SPRAT_KERNEL(ReduceExtremum8));
}

SPRAT_COLD bool PrepareReduceAnyBool(OpContext& op) {
  return Prepare(op, DataType::kBool, SPRAT_KERNEL(ReduceBool));
}

SPRAT_COLD bool PrepareMeanInteger(OpContext& op) { return PrepareSumInteger(op); }
SPRAT_COLD bool PrepareReduceMinInteger(OpContext& op) { return PrepareReduceMaxInteger(op); }
SPRAT_COLD bool PrepareReduceMinBytes(OpContext& op) { return PrepareReduceMaxBytes(op); }
SPRAT_COLD bool PrepareReduceAllBool(OpContext& op) { return PrepareReduceAnyBool(op); }

}  // namespace sprat
