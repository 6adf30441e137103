// MEAN, SUM, REDUCE_PROD, REDUCE_MAX and REDUCE_MIN of a float tensor.
#include "sprat/kernels/reference/reduce_float.h"

#include "sprat/ops/reduction/reduce_layer.h"

namespace sprat {
namespace {

SPRAT_COLD bool Prepare(OpContext& op, Kernel kernel) {
  ReduceLayer layer;
  if (!AnalyzeReduce(op, DataType::kFloat32, &layer)) return false;
  auto* params = AddReduceStep<ReduceFloatParams>(op, kernel, layer);
  if (params == nullptr) return false;
  params->divisor = static_cast<float>(op.code() == Op::kMean ? Max<int32_t>(layer.count(), 1) : 1);
  return true;
}

}  // namespace

SPRAT_COLD bool PrepareMeanFloat(OpContext& op) { return Prepare(op, SPRAT_KERNEL(SumFloat)); }
SPRAT_COLD bool PrepareSumFloat(OpContext& op) { return Prepare(op, SPRAT_KERNEL(SumFloat)); }

SPRAT_COLD bool PrepareReduceProdFloat(OpContext& op) {
  return Prepare(op, SPRAT_KERNEL(ReduceProdFloat));
}

SPRAT_COLD bool PrepareReduceMaxFloat(OpContext& op) {
  return Prepare(op, SPRAT_KERNEL(ReduceMaxFloat));
}

SPRAT_COLD bool PrepareReduceMinFloat(OpContext& op) {
  return Prepare(op, SPRAT_KERNEL(ReduceMinFloat));
}

}  // namespace sprat
