#include "sprat/kernels/reference/pool.h"

#include "sprat/math/root.h"

namespace sprat {
namespace {

// A rule folds a window's values into a Total, and finishes with the number of taps.

template <typename Sum>
struct IntegerAverage {
  using Total = Sum;
  using Result = int32_t;
  static constexpr Total kStart = 0;
  static Total Fold(Total total, int32_t value) { return total + value; }
  static Result Finish(Total total, int32_t taps) {
    const Total biased = total + (total > 0 ? taps / 2 : -(taps / 2));
    // A 64-bit division is a slow library call, and only a vast window needs one.
    if (biased == static_cast<int32_t>(biased)) return static_cast<int32_t>(biased) / taps;
    return static_cast<int32_t>(biased / taps);
  }
};

struct FloatAverage {
  using Total = float;
  using Result = float;
  static constexpr Total kStart = 0;
  static Total Fold(Total total, float value) { return total + value; }
  static Result Finish(Total total, int32_t taps) { return total / static_cast<float>(taps); }
};

struct RootMeanSquare : FloatAverage {
  static Total Fold(Total total, float value) { return total + value * value; }
  static Result Finish(Total total, int32_t taps) {
    return Sqrt(FloatAverage::Finish(total, taps));
  }
};

struct IntegerMaximum {
  using Total = int32_t;
  using Result = int32_t;
  static constexpr Total kStart = INT32_MIN;
  static Total Fold(Total total, int32_t value) { return Max(total, value); }
  static Result Finish(Total total, int32_t /*taps*/) { return total; }
};

struct FloatMaximum {
  using Total = float;
  using Result = float;
  static constexpr Total kStart = -__FLT_MAX__;
  static Total Fold(Total total, float value) { return Max(total, value); }
  static Result Finish(Total total, int32_t /*taps*/) { return total; }
};

// The part of a window that lies inside the input, along one axis.
struct Extent {
  Extent(int32_t start, int32_t filter, int32_t input)
      : begin(Clamp<int32_t>(start, 0, input)),
        size(Clamp<int32_t>(start + filter, 0, input) - begin) {}

  int32_t begin;
  int32_t size;
};

template <typename T, typename Rule>
Code Pool(Step step) {
  const auto& p = step.params<PoolParamsOf<typename Rule::Result>>();
  const Window& w = p.window;
  const int32_t channels = w.input_c;
  const int32_t row = w.input_w * channels;
  const T* image = step.In<T>(w.input);
  T* output = step.Out<T>(w.output);
  for (int32_t batch = 0; batch < w.batches; ++batch, image += w.input_h * row) {
    for (int32_t y = 0; y < w.output_h; ++y) {
      const Extent rows(y * w.stride_h - w.pad_top, w.filter_h, w.input_h);
      for (int32_t x = 0; x < w.output_w; ++x) {
        const Extent columns(x * w.stride_w - w.pad_left, w.filter_w, w.input_w);
        const int32_t corner = rows.begin * row + columns.begin * channels;
        const int32_t taps = Max<int32_t>(1, rows.size * columns.size);
        for (int32_t c = 0; c < channels; ++c) {
          typename Rule::Total total = Rule::kStart;
          for (int32_t i = 0; i < rows.size; ++i) {
            for (int32_t j = 0; j < columns.size; ++j) {
              total = Rule::Fold(total, image[corner + i * row + j * channels + c]);
            }
          }
          *output++ = static_cast<T>(Clamp(Rule::Finish(total, taps), p.min, p.max));
        }
      }
    }
  }
  return Code::kOk;
}

}  // namespace

Code AveragePoolFloat(Step step) { return Pool<float, FloatAverage>(step); }
Code AveragePoolInt8(Step step) { return Pool<int8_t, IntegerAverage<int32_t>>(step); }
Code AveragePoolUint8(Step step) { return Pool<uint8_t, IntegerAverage<int32_t>>(step); }
Code AveragePoolInt16(Step step) { return Pool<int16_t, IntegerAverage<int64_t>>(step); }

Code MaxPoolFloat(Step step) { return Pool<float, FloatMaximum>(step); }
Code MaxPoolInt8(Step step) { return Pool<int8_t, IntegerMaximum>(step); }
Code MaxPoolUint8(Step step) { return Pool<uint8_t, IntegerMaximum>(step); }
Code MaxPoolInt16(Step step) { return Pool<int16_t, IntegerMaximum>(step); }

Code L2PoolFloat(Step step) { return Pool<float, RootMeanSquare>(step); }

}  // namespace sprat
