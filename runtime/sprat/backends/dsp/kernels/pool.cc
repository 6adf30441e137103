#include "sprat/backends/dsp/kernels/pool.h"

#include "sprat/backends/dsp/kernels/output_stage.h"
#include "sprat/kernels/reference/pool.h"

namespace sprat {
namespace {

// The most bytes whose sum is sure to fit in a halfword.
constexpr int32_t kBytesPerHalf = 256;

// The pixels of a window that lie inside the input.
struct Taps {
  const int8_t* corner;
  int32_t rows;
  int32_t columns;
  int32_t row_stride;
  int32_t channels;
};

// Adds to `sums` a quad of each pixel. There are at most kBytesPerHalf pixels.
SPRAT_INLINE void AddFewQuads(const Taps& taps, int32_t channel, int32_t* sums) {
  uint32_t even = 0;
  uint32_t odd = 0;
  const int32_t stride = taps.channels;
  for (int32_t row = 0; row < taps.rows; ++row) {
    const int8_t* quads = taps.corner + row * taps.row_stride + channel;
    int32_t at = taps.columns * stride;
    if ((taps.columns & 1) != 0) {
      at -= stride;
      even = dsp::AddEvenBytes(even, dsp::LoadQuad(quads + at));
      odd = dsp::AddOddBytes(odd, dsp::LoadQuad(quads + at));
    }
    while (at != 0) {
      at -= 2 * stride;
      const uint32_t first = dsp::LoadQuad(quads + at);
      const uint32_t second = dsp::LoadQuad(quads + stride + at);
      even = dsp::AddEvenBytes(dsp::AddEvenBytes(even, first), second);
      odd = dsp::AddOddBytes(dsp::AddOddBytes(odd, first), second);
    }
  }
  sums[0] += dsp::Low(even);
  sums[1] += dsp::Low(odd);
  sums[2] += dsp::High(even);
  sums[3] += dsp::High(odd);
}

// The same for any number of pixels.
SPRAT_NOINLINE void AddQuads(const Taps& taps, int32_t channel, int32_t* sums) {
  for (int32_t row = 0; row < taps.rows; ++row) {
    for (int32_t first = 0; first < taps.columns; first += kBytesPerHalf) {
      const int8_t* corner = taps.corner + row * taps.row_stride + first * taps.channels;
      const int32_t columns = Min(taps.columns - first, kBytesPerHalf);
      AddFewQuads({corner, 1, columns, 0, taps.channels}, channel, sums);
    }
  }
}

// If the channels are no multiple of 4, the last quad overlaps the one before.
template <typename Function>
SPRAT_INLINE void ForEachQuad(int32_t channels, Function function) {
  const int32_t last = channels - 4;
  for (int32_t channel = 0;; channel = Min<int32_t>(channel + 4, last)) {
    function(channel);
    if (channel == last) return;
  }
}

// Halves round away from zero.
SPRAT_INLINE uint32_t AverageOfFour(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
  const uint32_t even =
      dsp::AddEvenBytes(dsp::AddEvenBytes(dsp::AddEvenBytes(dsp::EvenBytes(a), b), c), d);
  const uint32_t odd =
      dsp::AddOddBytes(dsp::AddOddBytes(dsp::AddOddBytes(dsp::OddBytes(a), b), c), d);
  // Each half is made positive, so that no carry leaves it; the 1024 vanishes from the byte.
  const auto quarter = [](uint32_t pair) {
    const uint32_t negative = pair >> 15 & 0x00010001U;
    return ((pair & 0x03FF03FFU) + 0x04020402U - negative) >> 2 & 0x00FF00FFU;
  };
  return quarter(even) | quarter(odd) << 8;
}

SPRAT_INLINE uint32_t MaximumOfFour(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
  return dsp::MaxBytes(dsp::MaxBytes(a, b), dsp::MaxBytes(c, d));
}

using OfFour = uint32_t (*)(uint32_t, uint32_t, uint32_t, uint32_t);

// Windows of 2x2 pixels that follow each other, up to `end` in the output. The channels are a
// multiple of 4.
template <OfFour kRule>
SPRAT_NOINLINE void PoolFours(const Taps& taps, int8_t* output, const int8_t* end) {
  const int32_t channels = taps.channels;
  const int8_t* top = taps.corner;
  const int8_t* bottom = top + taps.row_stride;
  for (; output != end; top += channels, bottom += channels) {
    const int8_t* const next = output + channels;
    do {
      dsp::StoreQuad(output, kRule(dsp::LoadQuad(top), dsp::LoadQuad(top + channels),
                                   dsp::LoadQuad(bottom), dsp::LoadQuad(bottom + channels)));
      top += 4;
      bottom += 4;
      output += 4;
    } while (output != next);
  }
}

SPRAT_INLINE void Average(Taps taps, int8_t* output) {
  const int32_t count = Max<int32_t>(taps.rows * taps.columns, 1);
  if (taps.columns * taps.channels == taps.row_stride) {
    taps.columns *= taps.rows;
    taps.rows = 1;
  }
  ForEachQuad(taps.channels, [&](int32_t channel) {
    int32_t sums[4] = {};
    if (count <= kBytesPerHalf) {
      AddFewQuads(taps, channel, sums);
    } else {
      int32_t many[4] = {};  // Apart, so that `sums` can stay in registers.
      AddQuads(taps, channel, many);
      __builtin_memcpy(sums, many, sizeof(sums));
    }
#pragma GCC unroll 4
    for (const int32_t sum : sums) {
      output[channel++] =
          static_cast<int8_t>((sum > 0 ? sum + count / 2 : sum - count / 2) / count);
    }
  });
}

SPRAT_INLINE void Maximum(const Taps& taps, int8_t* output) {
  if (taps.rows == 3 && taps.columns == 3) {
    return ForEachQuad(taps.channels, [=](int32_t channel) {
      const auto of_row = [=](int32_t row) {
        const int8_t* quads = taps.corner + row * taps.row_stride + channel;
        return dsp::MaxBytes(
            dsp::MaxBytes(dsp::LoadQuad(quads), dsp::LoadQuad(quads + taps.channels)),
            dsp::LoadQuad(quads + 2 * taps.channels));
      };
      dsp::StoreQuad(output + channel,
                     dsp::MaxBytes(dsp::MaxBytes(of_row(0), of_row(1)), of_row(2)));
    });
  }
  const int32_t row_bytes = taps.columns * taps.channels;
  ForEachQuad(taps.channels, [=](int32_t channel) {
    uint32_t best = dsp::RepeatByte(INT8_MIN);
    for (int32_t row = 0; row < taps.rows; ++row) {
      const int8_t* quads = taps.corner + row * taps.row_stride + channel;
      for (int32_t at = 0; at != row_bytes; at += taps.channels) {
        best = dsp::MaxBytes(best, dsp::LoadQuad(quads + at));
      }
    }
    dsp::StoreQuad(output + channel, best);
  });
}

template <OfFour kRuleOfFour, typename Rule>
SPRAT_INLINE Code Pool(Step step, Rule rule) {
  const auto& p = step.params<PoolParams>();
  const Window& w = p.window;
  Taps taps = {nullptr, 0, 0, w.input_w * w.input_c, w.input_c};
  const auto* image = step.In<int8_t>(w.input);
  auto* const first = step.Out<int8_t>(w.output);
  int8_t* output = first;
  const bool in_fours = w.filter_w == 2 && w.stride_w == 2 && w.pad_left == 0 && w.input_c % 4 == 0;
  for (int32_t batch = 0; batch < w.batches; ++batch, image += w.input_h * taps.row_stride) {
    for (int32_t y = 0; y < w.output_h; ++y) {
      const int32_t above = y * w.stride_h - w.pad_top;
      const auto top = Clamp<int32_t>(above, 0, w.input_h);
      taps.rows = Clamp<int32_t>(above + w.filter_h, 0, w.input_h) - top;
      int32_t x = 0;
      if (taps.rows == 2 && in_fours) {
        x = Min(w.output_w, w.input_w >> 1);
        taps.corner = image + top * taps.row_stride;
        PoolFours<kRuleOfFour>(taps, output, output + x * taps.channels);
        output += x * taps.channels;
      }
      for (; x < w.output_w; ++x, output += taps.channels) {
        const int32_t before = x * w.stride_w - w.pad_left;
        const auto left = Clamp<int32_t>(before, 0, w.input_w);
        taps.columns = Clamp<int32_t>(before + w.filter_w, 0, w.input_w) - left;
        taps.corner = image + top * taps.row_stride + left * taps.channels;
        rule(taps, output);
      }
    }
  }
  dsp::FinishClamp(first, static_cast<int32_t>(output - first),
                   {static_cast<int8_t>(p.min), static_cast<int8_t>(p.max)});
  return Code::kOk;
}

}  // namespace

Code AveragePoolInt8Dsp(Step step) {
  return Pool<AverageOfFour>(step, [](const Taps& taps, int8_t* output) { Average(taps, output); });
}

Code MaxPoolInt8Dsp(Step step) {
  return Pool<MaximumOfFour>(step, [](const Taps& taps, int8_t* output) { Maximum(taps, output); });
}

Code SumInt8Dsp(Step step) {
  const auto& p = step.params<SlabSumParams>();
  const int32_t start = -p.sum.count * p.sum.input_zero_point;
  const auto* input = step.In<int8_t>(p.input);
  auto* output = step.Out<int8_t>(p.output);
  for (int32_t i = 0; i < p.outer; ++i, input += p.sum.count * p.inner, output += p.inner) {
    ForEachQuad(p.inner, [&](int32_t channel) {
      int32_t sums[4] = {start, start, start, start};
      AddQuads({input, 1, p.sum.count, 0, p.inner}, channel, sums);
      for (const int32_t sum : sums) {
        output[channel++] = static_cast<int8_t>(p.sum.output.Apply(sum));
      }
    });
  }
  return Code::kOk;
}

}  // namespace sprat
