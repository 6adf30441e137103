#include "sprat/kernels/scalar/depthwise.h"

namespace sprat {
namespace scalar {
namespace {

constexpr int kLanes = 4;
constexpr int kBlockChannels = 16;

// The taps along one axis that lie inside the image.
struct Reach {
  int32_t first_tap;
  int32_t first_input;
  int32_t taps;
};

// Without a division, which the smallest cores lack.
Reach Clip(int32_t start, int32_t taps, int32_t dilation, int32_t size) {
  Reach reach = {0, start, taps};
  for (; reach.taps > 0 && reach.first_input < 0; reach.first_input += dilation) {
    ++reach.first_tap;
    --reach.taps;
  }
  while (reach.taps > 0 && reach.first_input + (reach.taps - 1) * dilation >= size) --reach.taps;
  return reach;
}

// A rectangle of taps, as runs. Both counts are positive.
struct Taps {
  int32_t run_length;
  int32_t input_step;
  int32_t weight_step;
  int32_t runs;
  int32_t input_run_step;
  int32_t weight_run_step;
  int32_t zero_point;
};

// Adds the products of `kCount` channels to `sums`. Their inputs are `kInputStride` apart.
template <int kCount, int kInputStride>
SPRAT_NOINLINE void AddTaps(const Taps& taps, const int8_t* input, const int8_t* weights,
                            int32_t* sums) {
  int32_t running[kCount];
#pragma GCC unroll 4
  for (int i = 0; i < kCount; ++i) running[i] = sums[i];
  const int32_t zero_point = taps.zero_point;
  for (int32_t run = 0; run < taps.runs; ++run) {
    const int8_t* value = input + run * taps.input_run_step;
    const int8_t* weight = weights + run * taps.weight_run_step;
    for (int32_t left = taps.run_length;; value += taps.input_step, weight += taps.weight_step) {
#pragma GCC unroll 4
      for (int i = 0; i < kCount; ++i) {
        running[i] = WrappingAdd(running[i], (value[i * kInputStride] - zero_point) * weight[i]);
      }
      if (--left == 0) break;
    }
  }
#pragma GCC unroll 4
  for (int i = 0; i < kCount; ++i) sums[i] = running[i];
}

class PixelComputer {
 public:
  PixelComputer(const ScalarDepthwiseParams& params, Step step)
      : p_(params),
        filter_(step.In<int8_t>(params.filter)),
        bias_(step.OptionalIn<int32_t>(params.bias)),
        multipliers_(step.In<Multiplier>(params.layer.multipliers)) {}

  void Compute(const int8_t* image, const Reach& rows, const Reach& columns, int8_t* output) {
    const Window& w = p_.window;
    const bool empty = rows.taps == 0 || columns.taps == 0;
    if (!empty) Aim(image, rows, columns);
    for (int32_t first = 0; first < w.output_c; first += kBlockChannels) {
      const int32_t count = Min<int32_t>(w.output_c - first, kBlockChannels);
      int32_t sums[kBlockChannels];
      for (int32_t i = 0; i < count; ++i) sums[i] = bias_ != nullptr ? bias_[first + i] : 0;
      if (!empty) AddChannels(count, sums);
      RequantizeChannels(sums, count, multipliers_ + first * p_.layer.multiplier_stride, p_.layer,
                         output + first);
    }
  }

 private:
  void Aim(const int8_t* image, const Reach& rows, const Reach& columns) {
    const Window& w = p_.window;
    input_ = image + (rows.first_input * w.input_w + columns.first_input) * w.input_c;
    weights_ = filter_ + (rows.first_tap * w.filter_w + columns.first_tap) * w.output_c;
    repeats_left_ = p_.depth_multiplier;
    // A step that is never taken may be too large to compute.
    const int32_t across = columns.taps > 1 ? w.dilation_w * w.input_c : 0;
    const int32_t down = rows.taps > 1 ? w.dilation_h * w.input_w * w.input_c : 0;
    const int32_t filter_row = w.filter_w * w.output_c;
    const int32_t zero_point = p_.input_zero_point;
    taps_ = rows.taps > columns.taps
                ? Taps{rows.taps, down, filter_row, columns.taps, across, w.output_c, zero_point}
                : Taps{columns.taps, across, w.output_c, rows.taps, down, filter_row, zero_point};
  }

  // Takes the next `count` channels.
  void AddChannels(int32_t count, int32_t* sums) {
    while (count > 0) {
      int32_t done = kLanes;
      if (count >= kLanes && p_.depth_multiplier == 1) {
        AddTaps<kLanes, 1>(taps_, input_, weights_, sums);
        input_ += kLanes;
      } else {
        if (Min(count, repeats_left_) < kLanes) done = 1;
        (done == 1 ? AddTaps<1, 0> : AddTaps<kLanes, 0>)(taps_, input_, weights_, sums);
        repeats_left_ -= done;
        if (repeats_left_ == 0) {
          repeats_left_ = p_.depth_multiplier;
          ++input_;
        }
      }
      weights_ += done;
      sums += done;
      count -= done;
    }
  }

  const ScalarDepthwiseParams& p_;
  const int8_t* filter_;
  const int32_t* bias_;
  const Multiplier* multipliers_;
  const int8_t* input_ = nullptr;
  const int8_t* weights_ = nullptr;
  int32_t repeats_left_ = 0;  // The output channels that the current input channel still feeds.
  Taps taps_;
};

}  // namespace
}  // namespace scalar

Code ScalarDepthwise(Step step) {
  const auto& p = step.params<ScalarDepthwiseParams>();
  const Window& w = p.window;
  scalar::PixelComputer computer(p, step);
  const auto* image = step.In<int8_t>(w.input);
  auto* output = step.Out<int8_t>(w.output);
  for (int32_t batch = 0; batch < w.batches; ++batch, image += w.input_h * w.input_w * w.input_c) {
    for (int32_t y = 0; y < w.output_h; ++y) {
      const scalar::Reach rows =
          scalar::Clip(y * w.stride_h - w.pad_top, w.filter_h, w.dilation_h, w.input_h);
      for (int32_t x = 0; x < w.output_w; ++x, output += w.output_c) {
        const scalar::Reach columns =
            scalar::Clip(x * w.stride_w - w.pad_left, w.filter_w, w.dilation_w, w.input_w);
        computer.Compute(image, rows, columns, output);
      }
    }
  }
  return Code::kOk;
}

}  // namespace sprat
