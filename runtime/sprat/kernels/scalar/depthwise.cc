#include "sprat/kernels/scalar/depthwise.h"

#include "sprat/kernels/scalar/thumb.h"

namespace sprat {
namespace scalar {

// The taps of a pixel that lie inside the image, as runs, for some of its channels. The assembly
// knows this layout.
struct Taps {
  const int8_t* input;
  const int8_t* weights;
  int32_t run_length;   // At least 1, as is `runs`.
  int32_t weight_step;  // Within a run.
  int32_t runs;
  int32_t input_run_step;
  int32_t weight_run_step;
  int32_t zero_point;
  int32_t input_step;
};

#if SPRAT_THUMB
extern "C" void SpratScalarSumQuads(const Taps* taps, const int32_t* bias, int32_t* sums,
                                    int32_t count);
#endif

namespace {

constexpr int kQuad = 4;
constexpr int kBlockChannels = 32;
constexpr int32_t kNoBias[kBlockChannels] = {};

// The taps along one axis that lie inside the image.
struct Reach {
  int32_t first_tap;
  int32_t first_input;
  int32_t taps;
};

// Without a division, which the smallest cores lack.
SPRAT_NOINLINE Reach Clip(int32_t start, int32_t taps, int32_t dilation, int32_t size) {
  Reach reach = {0, start, taps};
  for (; reach.taps > 0 && reach.first_input < 0; reach.first_input += dilation) {
    ++reach.first_tap;
    --reach.taps;
  }
  while (reach.taps > 0 && reach.first_input + (reach.taps - 1) * dilation >= size) --reach.taps;
  return reach;
}

// The sums of `kCount` neighbouring channels, each with its own input.
template <int kCount>
SPRAT_INLINE void SumChannels(const Taps& taps, const int8_t* input, const int8_t* weights,
                              const int32_t* bias, int32_t* sums) {
  int32_t running[kCount];
#pragma GCC unroll 4
  for (int i = 0; i < kCount; ++i) running[i] = bias[i];
  const int32_t zero_point = taps.zero_point;
  const int32_t input_step = taps.input_step;
  const int32_t weight_step = taps.weight_step;
  for (int32_t runs = taps.runs;; input += taps.input_run_step, weights += taps.weight_run_step) {
    const int8_t* value = input;
    const int8_t* weight = weights;
    for (int32_t left = taps.run_length;; value += input_step, weight += weight_step) {
#pragma GCC unroll 4
      for (int i = 0; i < kCount; ++i) {
        running[i] = WrappingAdd(running[i], (value[i] - zero_point) * weight[i]);
      }
      if (--left == 0) break;
    }
    if (--runs == 0) break;
  }
#pragma GCC unroll 4
  for (int i = 0; i < kCount; ++i) sums[i] = running[i];
}

// SumQuads does `count` channels, a positive multiple of four, if SuitsQuads.
#if SPRAT_THUMB
// The assembly loads words, and steps through input and weights with one index.
bool SuitsQuads(const Taps& taps) {
  return taps.weight_step % kQuad == 0 &&
         (taps.input_step == taps.weight_step || taps.run_length == 1);
}
constexpr auto SumQuads = SpratScalarSumQuads;
#else
bool SuitsQuads(const Taps& /*taps*/) { return true; }
SPRAT_NOINLINE void SumQuads(const Taps* taps, const int32_t* bias, int32_t* sums, int32_t count) {
  for (int32_t i = 0; i < count; i += kQuad) {
    SumChannels<kQuad>(*taps, taps->input + i, taps->weights + i, bias + i, sums + i);
  }
}
#endif

SPRAT_NOINLINE void SumOne(const Taps& taps, const int32_t* bias, int32_t* sum) {
  SumChannels<1>(taps, taps.input, taps.weights, bias, sum);
}

SPRAT_INLINE Taps TapsOf(const ScalarDepthwiseParams& p, const int8_t* image, const int8_t* filter,
                         const Reach& rows, const Reach& columns) {
  const Window& w = p.window;
  // A step that is never taken may be too large to compute.
  const int32_t across = columns.taps > 1 ? w.dilation_w * w.input_c : 0;
  const int32_t down = rows.taps > 1 ? w.dilation_h * w.input_w * w.input_c : 0;
  const int32_t filter_row = w.filter_w * w.output_c;
  Taps taps = {image + (rows.first_input * w.input_w + columns.first_input) * w.input_c,
               filter + (rows.first_tap * w.filter_w + columns.first_tap) * w.output_c,
               columns.taps,
               w.output_c,
               rows.taps,
               down,
               filter_row,
               p.input_zero_point,
               across};
  if (w.filter_w == 1 && down == w.input_c) {  // A column of an image one pixel wide is one run.
    taps.run_length = rows.taps;
    taps.input_step = down;
    taps.runs = 1;
  } else if (rows.taps == 1 && w.dilation_w > 1) {
    taps.runs = columns.taps;
    taps.input_run_step = across;
    taps.weight_run_step = w.output_c;
    taps.run_length = 1;
  }
  return taps;
}

SPRAT_NOINLINE void ComputePixel(Step step, const int8_t* image, const Reach& rows,
                                 const Reach& columns, int8_t* output) {
  const auto& p = step.params<ScalarDepthwiseParams>();
  const bool empty = rows.taps == 0 || columns.taps == 0;
  const Reach origin = {};
  Taps taps =
      TapsOf(p, image, step.In<int8_t>(p.filter), empty ? origin : rows, empty ? origin : columns);
  const bool in_quads = p.depth_multiplier == 1 && SuitsQuads(taps);
  const auto* biases = step.OptionalIn<int32_t>(p.bias);
  const auto* multipliers = step.In<Multiplier>(p.layer.multipliers);
  int32_t repeats = 0;  // The output channels that the current input channel has fed.
  for (int32_t first = 0; first < p.window.output_c; first += kBlockChannels) {
    const int32_t count = Min<int32_t>(p.window.output_c - first, kBlockChannels);
    const int32_t* bias = biases != nullptr ? biases + first : kNoBias;
    int32_t sums[kBlockChannels];
    int32_t done = empty ? count : in_quads ? count & -kQuad : 0;
    if (!empty && done > 0) {
      SumQuads(&taps, bias, sums, done);
      taps.input += done;
      taps.weights += done;
    }
    for (; done < count; ++done, ++taps.weights) {
      SumOne(taps, bias + done, sums + done);
      if (++repeats == p.depth_multiplier) {
        repeats = 0;
        ++taps.input;
      }
    }
    RequantizeChannels(empty ? bias : sums, count, multipliers + first * p.layer.multiplier_stride,
                       p.layer, output + first);
  }
}

}  // namespace
}  // namespace scalar

Code ScalarDepthwise(Step step) {
  const Window& w = step.params<ScalarDepthwiseParams>().window;
  const auto* image = step.In<int8_t>(w.input);
  auto* output = step.Out<int8_t>(w.output);
  for (int32_t batch = 0; batch < w.batches; ++batch, image += w.input_h * w.input_w * w.input_c) {
    for (int32_t y = 0; y < w.output_h; ++y) {
      const scalar::Reach rows =
          scalar::Clip(y * w.stride_h - w.pad_top, w.filter_h, w.dilation_h, w.input_h);
      for (int32_t x = 0; x < w.output_w; ++x, output += w.output_c) {
        const scalar::Reach columns =
            scalar::Clip(x * w.stride_w - w.pad_left, w.filter_w, w.dilation_w, w.input_w);
        scalar::ComputePixel(step, image, rows, columns, output);
      }
    }
  }
  return Code::kOk;
}

}  // namespace sprat
