#include "sprat/ops/pool_layer.h"

#include "sprat/ops/window_geometry.h"

namespace sprat {
namespace {

enum PoolField { kPadding, kStrideW, kStrideH, kFilterW, kFilterH, kActivation };

constexpr float kScaleTolerance = 1e-6F;
constexpr int32_t kMaxByteTaps = 1 << 22;

// Along one axis, drops the taps that no output brings inside the input. `last_start` is how far
// the last window lies from the first.
void CutIdleTaps(int32_t input, int32_t last_start, int32_t* pad, int32_t* filter) {
  const int32_t idle = Clamp<int32_t>(*pad - last_start, 0, *filter - 1);
  *pad -= idle;
  *filter = Max<int32_t>(1, Min(*filter - idle, input + *pad));
}

SPRAT_COLD bool CheckQuantization(OpContext& op, const PoolLayer& layer) {
  if (!op.ExpectQuantized(layer.input) || !op.ExpectQuantized(layer.output)) return false;
  const float gap = layer.input.scale() - layer.output.scale();
  if (__builtin_fabsf(gap) > kScaleTolerance ||
      layer.input.zero_point() != layer.output.zero_point()) {
    return op.Invalid(layer.output, SPRAT_TEXT("must have the input's scale and zero point"));
  }
  return true;
}

}  // namespace

SPRAT_COLD bool AnalyzePool(OpContext& op, DataType type, PoolLayer* layer) {
  if (!op.ExpectCounts(1, 1)) return false;
  layer->input = op.Input(0);
  layer->output = op.Output();
  if (layer->input.type != type || layer->output.type != type) return op.Decline();
  if (!op.ExpectRank(layer->input, 4) || !ReadActivation(op, kActivation, &layer->activation)) {
    return false;
  }
  if (type != DataType::kFloat32 && !CheckQuantization(op, *layer)) return false;

  const Table options = op.options();
  Window& w = layer->window;
  w.filter_h = options.Get<int32_t>(kFilterH);
  w.filter_w = options.Get<int32_t>(kFilterW);
  w.stride_h = options.Get<int32_t>(kStrideH);
  w.stride_w = options.Get<int32_t>(kStrideW);
  w.dilation_h = 1;
  w.dilation_w = 1;
  w.output_c = layer->input.shape.last();
  if (!InferWindow(op, layer->input, options.Get<Padding>(kPadding), &w, &layer->output)) {
    return false;
  }
  if (layer->output.elements() == 0) return true;
  CutIdleTaps(w.input_h, (w.output_h - 1) * w.stride_h, &w.pad_top, &w.filter_h);
  CutIdleTaps(w.input_w, (w.output_w - 1) * w.stride_w, &w.pad_left, &w.filter_w);

  const int32_t taps = Min(w.filter_h, w.input_h) * Min(w.filter_w, w.input_w);
  if (op.code() == Op::kAveragePool2d && ElementBits(type) == 8 && taps > kMaxByteTaps) {
    return op.Unsupported(SPRAT_TEXT("an average of {} values; the most is {}"), taps,
                          kMaxByteTaps);
  }
  return true;
}

}  // namespace sprat
