// The pools, MEAN and SUM for Helium.
#include "sprat/kernels/helium/pool.h"

#include "sprat/ops/pool_layer.h"
#include "sprat/ops/reduction/reduce_layer.h"
#include "sprat/ops/window_geometry.h"

namespace sprat {
namespace {

SPRAT_COLD bool PreparePool(OpContext& op, Kernel kernel) {
  PoolLayer layer;
  if (!AnalyzePool(op, DataType::kInt8, &layer)) return false;
  const Window& w = layer.window;
  const int32_t columns = Min(w.filter_w, w.input_w);
  const bool too_large = columns > helium::kMostSumColumns ||
                         Min(w.filter_h, w.input_h) * columns > helium::kMostAverageTaps;
  if (layer.input.elements() == 0 || (too_large && op.code() == Op::kAveragePool2d)) {
    return op.Decline();
  }
  auto* p = op.AddStep<PoolParams>(kernel);
  if (p == nullptr) return false;
  const IntRange range = QuantizedRange(layer.activation, layer.output);
  p->min = range.min;
  p->max = range.max;
  BindWindow(op, w, layer.input, layer.output, PixelLead(w, 1), &p->window);
  op.Note("activation_min", range.min);
  op.Note("activation_max", range.max);
  return true;
}

}  // namespace

SPRAT_COLD bool PrepareAveragePool2dHelium(OpContext& op) {
  return PreparePool(op, SPRAT_KERNEL(HeliumAveragePool));
}

SPRAT_COLD bool PrepareMaxPool2dHelium(OpContext& op) {
  return PreparePool(op, SPRAT_KERNEL(HeliumMaxPool));
}

SPRAT_COLD bool PrepareMeanHelium(OpContext& op) {
  ReduceLayer layer;
  if (!AnalyzeQuantizedReduce(op, DataType::kInt8, &layer)) return false;
  ReduceSlab slab = {};
  if (!AsSlab(layer, &slab) || slab.count > kMaxByteSumCount) return op.Decline();
  auto* p = op.AddStep<helium::SlabSumParams>(SPRAT_KERNEL(HeliumSlabSum));
  if (p == nullptr) return false;
  op.Read(layer.input, &p->input, kInPlace);
  op.Write(layer.output, &p->output);
  int32_t columns = Min(slab.count, helium::kMostSumColumns);
  while (slab.count % columns != 0) --columns;
  const QuantizedSum sum = DeriveSum(op, layer);
  p->shape = {slab.count / columns, columns,
              columns * slab.inner, slab.inner,
              slab.outer,           slab.count * slab.inner,
              sum.output,           -sum.count * sum.input_zero_point};
  return true;
}

SPRAT_COLD bool PrepareSumHelium(OpContext& op) { return PrepareMeanHelium(op); }

}  // namespace sprat
