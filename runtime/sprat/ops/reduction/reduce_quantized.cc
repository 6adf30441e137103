// MEAN, SUM and REDUCE_PROD of a quantized tensor.
#include "sprat/kernels/reference/reduce_quantized.h"

#include "sprat/math/precise.h"
#include "sprat/ops/elementwise/scaling.h"
#include "sprat/ops/reduction/reduce_layer.h"

namespace sprat {
namespace {

SPRAT_COLD bool PrepareSum(OpContext& op, TypeSet types, Kernel kernel, int32_t max_count) {
  ReduceLayer layer;
  if (!AnalyzeQuantizedReduce(op, types, &layer)) return false;
  if (layer.count() > max_count) return op.Decline();
  auto* params = AddReduceStep<SumParams>(op, kernel, layer);
  if (params == nullptr) return false;
  params->sum = DeriveSum(op, layer);
  params->type = layer.input.type;
  return true;
}

}  // namespace

SPRAT_COLD bool PrepareSumInt8(OpContext& op) {
  return PrepareSum(op, DataType::kInt8, SPRAT_KERNEL(SumInt8), kMaxByteSumCount);
}

SPRAT_COLD bool PrepareSumQuantized(OpContext& op) {
  return PrepareSum(op, kQuantizedTypes, SPRAT_KERNEL(SumQuantized), INT32_MAX);
}

SPRAT_COLD bool PrepareMeanInt8(OpContext& op) { return PrepareSumInt8(op); }
SPRAT_COLD bool PrepareMeanQuantized(OpContext& op) { return PrepareSumQuantized(op); }

SPRAT_COLD bool PrepareReduceProdQuantized(OpContext& op) {
  ReduceLayer layer;
  if (!AnalyzeQuantizedReduce(op, kQuantizedTypes, &layer)) return false;
  // Every factor takes an equal share of the change of scale, which keeps the product in range.
  // With no factors, the result is one.
  const int32_t count = layer.count();
  const double share = PreciseExp(PreciseLog(layer.output.scale()) / Max<int32_t>(count, 1));
  const Multiplier multiplier = QuantizeMultiplier((count > 0 ? layer.input.scale() : 1) / share);
  if (multiplier.shift >= 15) {
    return op.Unsupported(SPRAT_TEXT("each factor would be scaled by more than 2^14"));
  }
  auto* params = AddReduceStep<SumParams>(op, SPRAT_KERNEL(ReduceProdQuantized), layer);
  if (params == nullptr) return false;
  params->sum = {count, layer.input.zero_point(), MakeResultStage(op, multiplier, layer.output)};
  params->type = layer.input.type;
  return true;
}

}  // namespace sprat
