// AVERAGE_POOL_2D, MAX_POOL_2D, MEAN and SUM with the DSP extension.
#include "sprat/backends/dsp/kernels/pool.h"

#include "sprat/backends/portable/ops/slab_sum.h"
#include "sprat/ops/layers/pool.h"

namespace sprat {
namespace {

SPRAT_COLD bool PreparePool(OpContext& op, Kernel kernel) {
  const Tensor input = op.Input(0);
  if (input.rank() != 4 || input.shape.last() < 4) return op.Decline();
  return AddQuantizedPool(op, DataType::kInt8, kernel);
}

}  // namespace

SPRAT_COLD bool PrepareAveragePoolInt8Dsp(OpContext& op) {
  return PreparePool(op, SPRAT_KERNEL(AveragePoolInt8Dsp));
}

SPRAT_COLD bool PrepareMaxPoolInt8Dsp(OpContext& op) {
  return PreparePool(op, SPRAT_KERNEL(MaxPoolInt8Dsp));
}

SPRAT_COLD bool PrepareSumInt8Dsp(OpContext& op) {
  return AddSlabSum(op, SPRAT_KERNEL(SumInt8Dsp), 4);
}

}  // namespace sprat
