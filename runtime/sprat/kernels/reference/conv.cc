#include "sprat/kernels/reference/conv.h"

#include "sprat/kernels/fixed_point.h"

namespace sprat {
namespace {

struct OutputPosition {
  int32_t batch;
  int32_t y;
  int32_t x;
  int32_t channel;
};

// Calls `visit(input index, filter index)` for each product that adds to one output.
template <typename Visit>
void ForEachProduct(const ConvGeometry& g, const OutputPosition& at, Visit visit) {
  const Window& w = g.window;
  const int32_t depth = w.input_c / g.groups;
  const int32_t first_channel = at.channel / (w.output_c / g.groups) * depth;
  for (int32_t fy = 0; fy < w.filter_h; ++fy) {
    const int32_t y = at.y * w.stride_h - w.pad_top + fy * w.dilation_h;
    if (y < 0 || y >= w.input_h) continue;
    for (int32_t fx = 0; fx < w.filter_w; ++fx) {
      const int32_t x = at.x * w.stride_w - w.pad_left + fx * w.dilation_w;
      if (x < 0 || x >= w.input_w) continue;
      const int32_t input =
          ((at.batch * w.input_h + y) * w.input_w + x) * w.input_c + first_channel;
      const int32_t tap = (fy * w.filter_w + fx) * depth;
      for (int32_t i = 0; i < depth; ++i) {
        visit(input + i, at.channel * g.channel_stride + (tap + i) * g.weight_stride);
      }
    }
  }
}

// Stores `compute(position)` for each output, in order.
template <typename T, typename Compute>
void ForEachOutput(const Window& w, T* output, Compute compute) {
  OutputPosition at = {};
  for (at.batch = 0; at.batch < w.batches; ++at.batch) {
    for (at.y = 0; at.y < w.output_h; ++at.y) {
      for (at.x = 0; at.x < w.output_w; ++at.x) {
        for (at.channel = 0; at.channel < w.output_c; ++at.channel) {
          *output++ = static_cast<T>(compute(at));
        }
      }
    }
  }
}

}  // namespace

Code ConvFloat(Step step) {
  const auto& p = step.params<ConvFloatParams>();
  const ConvGeometry& g = p.geometry;
  const auto* input = step.In<float>(g.window.input);
  const auto* filter = step.In<float>(g.filter);
  const auto* bias = step.OptionalIn<float>(g.bias);
  ForEachOutput(g.window, step.Out<float>(g.window.output), [&](const OutputPosition& at) {
    float sum = 0.0F;
    ForEachProduct(g, at, [&](int32_t i, int32_t f) { sum += input[i] * filter[f]; });
    return Clamp(bias != nullptr ? sum + bias[at.channel] : sum, p.min, p.max);
  });
  return Code::kOk;
}

Code ConvInt8(Step step) {
  const auto& p = step.params<ConvQuantizedParams>();
  const ConvGeometry& g = p.geometry;
  const auto* input = step.In<int8_t>(g.window.input);
  const auto* filter = step.In<int8_t>(g.filter);
  const auto* bias = step.OptionalIn<int32_t>(g.bias);
  const auto* multipliers = step.In<Multiplier>(p.multipliers);
  ForEachOutput(g.window, step.Out<int8_t>(g.window.output), [&](const OutputPosition& at) {
    int32_t sum = bias != nullptr ? bias[at.channel] : 0;
    ForEachProduct(g, at, [&](int32_t i, int32_t f) {
      sum = WrappingAdd(sum, (input[i] - p.input_zero_point) * (filter[f] - p.filter_zero_point));
    });
    const int32_t scaled = Rescale(sum, multipliers[at.channel * p.multiplier_stride]);
    return Clamp(WrappingAdd(scaled, p.output_zero_point), p.min, p.max);
  });
  return Code::kOk;
}

}  // namespace sprat
