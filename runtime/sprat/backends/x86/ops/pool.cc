// Pools, MEAN and SUM for x86-64.
#include "sprat/backends/x86/kernels/pool.h"

#include "sprat/backends/portable/ops/slab_sum.h"
#include "sprat/ops/layers/pool.h"
#include "sprat/ops/pool_layer.h"

namespace sprat {
namespace {

SPRAT_COLD bool HasWholeLanes(OpContext& op) {
  const Tensor input = op.Input(0);
  return (input.rank() == 4 && input.shape.last() >= kLeastPoolChannels) || op.Decline();
}

}  // namespace

SPRAT_COLD bool PrepareAveragePoolFloatX86(OpContext& op) {
  return HasWholeLanes(op) && AddFloatPool(op, SPRAT_KERNEL(AveragePoolFloatX86));
}

SPRAT_COLD bool PrepareAveragePoolInt8X86(OpContext& op) {
  PoolLayer layer;
  if (!HasWholeLanes(op) || !AnalyzePool(op, DataType::kInt8, &layer)) return false;
  if (int64_t{layer.window.filter_h} * layer.window.filter_w > kMostAveragedTaps) {
    return op.Decline();
  }
  return AddQuantizedPool(op, DataType::kInt8, SPRAT_KERNEL(AveragePoolInt8X86));
}

SPRAT_COLD bool PrepareMaxPoolFloatX86(OpContext& op) {
  return HasWholeLanes(op) && AddFloatPool(op, SPRAT_KERNEL(MaxPoolFloatX86));
}

SPRAT_COLD bool PrepareMaxPoolInt8X86(OpContext& op) {
  return HasWholeLanes(op) && AddQuantizedPool(op, DataType::kInt8, SPRAT_KERNEL(MaxPoolInt8X86));
}

SPRAT_COLD bool PrepareSumInt8X86(OpContext& op) {
  return AddSlabSum(op, SPRAT_KERNEL(SumInt8X86), 16);
}

}  // namespace sprat
