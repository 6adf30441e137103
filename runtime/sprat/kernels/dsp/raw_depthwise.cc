#include "sprat/kernels/dsp/raw_depthwise.h"

namespace sprat {
namespace dsp {

// Equally spaced taps along one axis. Strides are in bytes.
struct TapRun {
  int32_t count;
  int32_t input_stride;
  int32_t filter_stride;
};

// One output pixel: the taps that lie inside the input.
struct RawTapsTask {
  RawLayer layer;  // Its filter starts at the first of those taps.
  const int8_t* input;
  TapRun outer;
  TapRun inner;
};

// Needs a depth multiplier of 1, at least one tap, and positive shifts.
extern "C" void sprat_dsp_raw_taps(int8_t* output, const RawTapsTask& task);

namespace {

// The inputs of four output channels, which come from at most two input channels unless the depth
// multiplier is 1.
class QuadSource {
 public:
  QuadSource(int32_t channel, int32_t multiplier)
      : first_(channel / multiplier),
        second_((channel + 3) / multiplier),
        first_bytes_(0x01010101U >> 8 * Max<int32_t>(channel + 4 - (first_ + 1) * multiplier, 0)) {}

  uint32_t Load(const int8_t* pixel) const {
    if (second_ - first_ == 3) return LoadQuad(pixel + first_);
    return static_cast<uint8_t>(pixel[first_]) * first_bytes_ +
           static_cast<uint8_t>(pixel[second_]) * (0x01010101U - first_bytes_);
  }

 private:
  int32_t first_;
  int32_t second_;
  uint32_t first_bytes_;
};

SPRAT_NOINLINE void ComputeQuad(const RawTapsTask& task, int32_t channel, int32_t multiplier,
                                int8_t* output) {
  const RawLayer& layer = task.layer;
  const QuadSource source(channel, multiplier);
  int32_t sum0 = 0;
  int32_t sum1 = 0;
  int32_t sum2 = 0;
  int32_t sum3 = 0;
  for (int32_t i = 0; i < task.outer.count; ++i) {
    const int8_t* input = task.input + i * task.outer.input_stride;
    const int8_t* weights = layer.filter + i * task.outer.filter_stride + channel;
    for (int32_t j = 0; j < task.inner.count; ++j) {
      const uint32_t x = source.Load(input + j * task.inner.input_stride);
      const uint32_t w = LoadQuad(weights + j * task.inner.filter_stride);
      const uint32_t even = AddEvenBytes(layer.input_offset, x);
      sum0 = AddLowProduct(sum0, even, EvenBytes(w));
      sum2 = AddHighProduct(sum2, even, EvenBytes(w));
      const uint32_t odd = AddOddBytes(layer.input_offset, x);
      sum1 = AddLowProduct(sum1, odd, OddBytes(w));
      sum3 = AddHighProduct(sum3, odd, OddBytes(w));
    }
  }
  const int32_t sums[] = {sum0, sum1, sum2, sum3};
  for (const int32_t sum : sums) {
    output[channel] = layer.Output(WrappingAdd(sum, layer.Bias(channel)), channel);
    ++channel;
  }
}

// The taps along one axis that lie inside the input.
struct Taps {
  SPRAT_INLINE Taps(int32_t corner, int32_t size, int32_t filter, int32_t dilation) {
    const int32_t skipped = corner < 0 ? DivideRoundingUp(-corner, dilation) : 0;
    count = Min(filter, DivideRoundingUp(size - corner, dilation)) - skipped;
    first = count > 0 ? skipped : 0;
    position = count > 0 ? corner + skipped * dilation : 0;
  }

  int32_t count;
  int32_t first;     // In the filter.
  int32_t position;  // In the input.
};

}  // namespace
}  // namespace dsp

Code RawDepthwiseDsp(Step step) {
  const auto& p = step.params<RawDepthwiseDspParams>();
  const Window& w = p.window;
  const int32_t row_bytes = w.input_w * w.input_c;
  const int32_t multiplier = w.output_c / w.input_c;
  dsp::RawTapsTask task = {{step, p.layer, w.output_c}, nullptr, {}, {}};
  dsp::TapRun& down = w.filter_w == 1 ? task.inner : task.outer;
  dsp::TapRun& across = w.filter_w == 1 ? task.outer : task.inner;
  down = {0, WrappingMultiply(w.dilation_h, row_bytes), w.filter_w * w.output_c};
  across = {0, WrappingMultiply(w.dilation_w, w.input_c), w.output_c};
  [[maybe_unused]] const bool plain = multiplier == 1 && !p.layer.has_large_scale;

  const int8_t* const filter = task.layer.filter;
  const auto* image = step.In<int8_t>(w.input);
  auto* const first = step.Out<int8_t>(w.output);
  int8_t* output = first;
  for (int32_t batch = 0; batch < w.batches; ++batch, image += w.input_h * row_bytes) {
    for (int32_t y = 0; y < w.output_h; ++y) {
      const dsp::Taps rows(y * w.stride_h - w.pad_top, w.input_h, w.filter_h, w.dilation_h);
      down.count = rows.count;
      for (int32_t x = 0; x < w.output_w; ++x, output += w.output_c) {
        const dsp::Taps columns(x * w.stride_w - w.pad_left, w.input_w, w.filter_w, w.dilation_w);
        across.count = columns.count;
        task.input = image + rows.position * row_bytes + columns.position * w.input_c;
        task.layer.filter = filter + (rows.first * w.filter_w + columns.first) * w.output_c;
#if SPRAT_HAS_DSP
        if (plain && rows.count > 0 && columns.count > 0) {
          dsp::sprat_dsp_raw_taps(output, task);
          continue;
        }
#endif
        for (int32_t channel = 0; channel < w.output_c; channel += 4) {
          dsp::ComputeQuad(task, Min<int32_t>(channel, w.output_c - 4), multiplier, output);
        }
      }
    }
  }
  dsp::FinishClamp(first, static_cast<int32_t>(output - first), p.range);
  return Code::kOk;
}

}  // namespace sprat
