#include "sprat/backends/portable/ops/slab_sum.h"

#include "sprat/backends/portable/kernels/slab_sum.h"
#include "sprat/ops/reduction/reduce_layer.h"

namespace sprat {

SPRAT_COLD bool AddSlabSum(OpContext& op, Kernel kernel, int32_t lanes) {
  ReduceLayer layer;
  if (!AnalyzeQuantizedReduce(op, DataType::kInt8, &layer)) return false;
  ReduceSlab slab = {};
  if (!AsSlab(layer, &slab) || slab.inner < lanes || slab.count > kMaxByteSumCount) {
    return op.Decline();
  }
  auto* p = op.AddStep<SlabSumParams>(kernel);
  if (p == nullptr) return false;
  op.Read(layer.input, &p->input, slab.inner % lanes == 0 ? kInPlace : lanes);
  op.Write(layer.output, &p->output);
  p->outer = slab.outer;
  p->inner = slab.inner;
  p->sum = DeriveSum(op, layer);
  return true;
}

}  // namespace sprat
