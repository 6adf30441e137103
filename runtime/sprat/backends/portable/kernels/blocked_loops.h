// The loops of blocked.h around an instruction set's vectors. All of it is inlined, so that it
// takes on the extensions that its caller asks for. A `Form` derives from a Layout, and has:
//
//   kPixels, kBlocks   the largest tile whose sums fit the registers
//   Weights            Load(turn)
//   Sums               Start(header), and Add(corner, offsets, weights) for one turn
//   Stage              Stage(params, header), and Store(sums, outputs) for one block of some places
#ifndef SPRAT_BACKENDS_PORTABLE_KERNELS_BLOCKED_LOOPS_H_
#define SPRAT_BACKENDS_PORTABLE_KERNELS_BLOCKED_LOOPS_H_

#include <stddef.h>
#include <string.h>

#include "sprat/backends/portable/kernels/blocked.h"
#include "sprat/kernels/fixed_point.h"

namespace sprat::blocked {

inline constexpr int32_t kMostPlaces = 48;

// Up to 16 outputs of each of some places.
template <typename Element>
struct BlockOutputs {
  Element* first;
  int32_t pitch;
  int32_t places;
  int32_t count;
};

// The image holds each `E` of the input as a `V`.
template <typename E, typename V, typename H, bool kIsDepthwise>
struct Layout {
  using Element = E;
  using Value = V;
  using Header = H;
  static constexpr bool kDepthwise = kIsDepthwise;
  static constexpr int32_t kOffsetsPerTurn = kIsDepthwise && sizeof(E) == 1 ? 2 : 1;
  static constexpr int32_t kTurns = 1;  // That Weights and Sums take at once.

  // A Form may do the work of four whole blocks' Stages at once. Their sums are kMostPlaces apart.
  template <typename Sums>
  static bool StoreFourBlocks(const BlockedParams& /*p*/, const uint8_t* /*block*/,
                              const Sums* /*sums*/, BlockOutputs<E> /*outputs*/) {
    return false;
  }
};

// For a Stage that has StoreOne(sums, count, to).
template <typename Stage, typename Sums, typename Element>
SPRAT_INLINE void StoreEach(const Stage& stage, const Sums* sums, BlockOutputs<Element> outputs) {
  for (int32_t i = 0; i < outputs.places; ++i) {
    stage.StoreOne(sums[i], outputs.count, outputs.first + i * outputs.pitch);
  }
}

// Runs the loops that need all the registers. An instruction set may do that in a function apart.
struct InLine {
  template <typename Task>
  SPRAT_INLINE static void Run(const Task& task) {
    task();
  }
};

template <typename Value>
using Int8Layout = Layout<int8_t, Value, Int8Header, false>;
using Int8DepthwiseLayout = Layout<int8_t, int16_t, Int8Header, true>;

template <typename Value, typename Element>
SPRAT_INLINE Value ImageValue(Element element) {
  return element;
}

template <>
SPRAT_INLINE uint8_t ImageValue<uint8_t, int8_t>(int8_t element) {
  return static_cast<uint8_t>(element + 128);
}

// GCC vectorizes at -O2 only what has a fixed length and cannot overlap.
template <int32_t kCount, typename Value, typename Element>
SPRAT_INLINE void ConvertSome(const Element* from, Value* to) {
  Element elements[kCount];
  memcpy(elements, from, sizeof(elements));
  for (int32_t i = 0; i < kCount; ++i) to[i] = ImageValue<Value>(elements[i]);
}

template <typename Value, typename Element>
SPRAT_INLINE void ConvertRun(const Element* from, int32_t count, Value* to) {
  constexpr int32_t kStep = 16;
  if (count < kStep) {
    for (int32_t i = 0; i < count; ++i) to[i] = ImageValue<Value>(from[i]);
    return;
  }
  int32_t i = 0;
  for (; sizeof(Element) == 1 && i < count - 4 * kStep; i += 4 * kStep) {
    ConvertSome<4 * kStep>(from + i, to + i);
  }
  for (; i < count - kStep; i += kStep) ConvertSome<kStep>(from + i, to + i);
  ConvertSome<kStep>(from + count - kStep, to + count - kStep);
}

// May write up to a block past `end`.
template <typename Value>
SPRAT_INLINE void FillPadding(Value* at, const Value* end, Value padding) {
  for (; at < end; at += kBlock) {
    for (int32_t i = 0; i < kBlock; ++i) at[i] = padding;
  }
}

template <typename Value, typename Element>
SPRAT_INLINE void FillImage(const BlockedParams& p, const Element* input, Value* image) {
  const Window& w = p.window;
  const int32_t pixel = w.input_c * p.repeat;
  const int32_t rows = Max(w.pad_top + w.input_h,
                           (w.output_h - 1) * w.stride_h + (w.filter_h - 1) * w.dilation_h + 1);
  const bool padded = p.image_w != w.input_w;
  const int32_t run = (padded ? 1 : w.input_h) * w.input_w * w.input_c;
  const Value padding = ImageValue<Value>(static_cast<Element>(p.input_zero_point));
  Value* filled = image;
  for (int32_t y = 0; y < (padded ? w.input_h : 1); ++y, input += run) {
    Value* const start = image + ((w.pad_top + y) * p.image_w + w.pad_left) * pixel;
    FillPadding(filled, start, padding);
    if (p.repeat == 1) {
      ConvertRun(input, run, start);
    } else {
      for (int32_t i = 0; i < run; ++i) {
        FillPadding(start + i * p.repeat, start + (i + 1) * p.repeat, ImageValue<Value>(input[i]));
      }
    }
    filled = start + run * p.repeat;
  }
  Value* const end = image + rows * p.image_w * pixel;
  FillPadding(filled, end, padding);
  FillPadding(end, end + 1, padding);
}

// The sums of some places for kBlocks blocks.
template <typename Form, int kBlocks>
struct BlockSums {
  using Value = typename Form::Value;
  using Sums = typename Form::Sums;
  using Header = typename Form::Header;

  SPRAT_INLINE void operator()() const {
    // With fewer blocks, more pixels hide the multiplier's latency.
    constexpr int kPixels = kBlocks < Form::kBlocks ? 8 : Form::kPixels;
    int32_t i = 0;
    for (; i + kPixels <= count; i += kPixels) ComputeTile<kPixels>(i);
    for (; kPixels > 3 && i + 3 <= count; i += 3) ComputeTile<3>(i);
    for (; i < count; ++i) ComputeTile<1>(i);
  }

  template <int kPixels>
  SPRAT_INLINE void ComputeTile(int32_t first) const {
    const size_t stride = block_bytes;
    const Value* corner[kPixels];
    Sums sums[kPixels][kBlocks];
#pragma GCC unroll 8
    for (int i = 0; i < kPixels; ++i) {
      corner[i] = corners[first + i] + (Form::kDepthwise ? channel : 0);
#pragma GCC unroll 4
      for (int b = 0; b < kBlocks; ++b) {
        sums[i][b].Start(*reinterpret_cast<const Header*>(block + b * stride));
      }
    }
    const uint8_t* turn = block + sizeof(Header);
    const uint8_t* const end = block + stride;
    const int32_t* offset = offsets;
    do {
      typename Form::Weights weights[kBlocks];
#pragma GCC unroll 4
      for (int b = 0; b < kBlocks; ++b) weights[b].Load(turn + b * stride);
#pragma GCC unroll 8
      for (int i = 0; i < kPixels; ++i) {
#pragma GCC unroll 4
        for (int b = 0; b < kBlocks; ++b) sums[i][b].Add(corner[i], offset, weights[b]);
      }
      turn += Form::kTurns * kTurnBytes;
      offset += Form::kTurns * Form::kOffsetsPerTurn;
    } while (turn != end);
#pragma GCC unroll 8
    for (int i = 0; i < kPixels; ++i) {
#pragma GCC unroll 4
      for (int b = 0; b < kBlocks; ++b) results[b * kMostPlaces + first + i] = sums[i][b];
    }
  }

  const Value* const* corners;
  int32_t count;
  int32_t channel;
  const uint8_t* block;
  size_t block_bytes;
  const int32_t* offsets;
  Sums* results;
};

// Takes an image a few places at a time, so that their sums and a block's weights stay in the
// nearest cache.
template <typename Form, typename Runner>
class Places {
 public:
  using Value = typename Form::Value;
  using Element = typename Form::Element;

  SPRAT_INLINE Places(const BlockedParams& p, Step step)
      : p_(p),
        blocks_(step.In(p.blocks) + p.blocks_skip),
        offsets_(step.In<int32_t>(p.offsets)),
        channels_(p.window.output_c * p.place_pixels) {}

  SPRAT_INLINE void ComputeImage(const Value* image, Element* output) {
    const Window& w = p_.window;
    const int32_t pixel = w.input_c * p_.repeat;
    const int32_t row_places = w.output_w / p_.place_pixels;
    const ptrdiff_t step = ptrdiff_t{p_.place_pixels} * w.stride_w * pixel;
    const ptrdiff_t row_step = ptrdiff_t{w.stride_h} * p_.image_w * pixel;
    int32_t x = 0;
    ptrdiff_t row = 0;
    for (int32_t left = w.output_h * row_places; left > 0; left -= kMostPlaces) {
      const int32_t count = Min(left, kMostPlaces);
      for (int32_t i = 0; i < count;) {
        const int32_t end = Min(count, i + row_places - x);
        ptrdiff_t corner = row + x * step;
        x += end - i;
        for (; i < end; ++i, corner += step) corners_[i] = image + corner;
        if (x == row_places) x = 0, row += row_step;
      }
      int32_t channel = 0;
      for (; channel + (kMostBlocks - 1) * kBlock < channels_; channel += kMostBlocks * kBlock) {
        ComputeBlocks<kMostBlocks>(channel, count, output);
      }
      if (kMostBlocks > 2 && channel + kBlock < channels_) {
        ComputeBlocks<(kMostBlocks > 2 ? 2 : 1)>(channel, count, output);
        channel += 2 * kBlock;
      }
      if (kMostBlocks > 1 && channel < channels_) ComputeBlocks<1>(channel, count, output);
      output += count * channels_;
    }
  }

 private:
  using Header = typename Form::Header;
  static constexpr int kMostBlocks = Form::kBlocks;

  template <int kBlocks>
  SPRAT_INLINE void ComputeBlocks(int32_t channel, int32_t count, Element* output) {
    const size_t block_bytes = p_.BlockBytes<Header>();
    const uint8_t* block = blocks_ + static_cast<size_t>(channel / kBlock) * block_bytes;
    Runner::Run(
        BlockSums<Form, kBlocks>{corners_, count, channel, block, block_bytes, offsets_, sums_});
    if (kBlocks == 4 && channel + 4 * kBlock <= channels_ &&
        Form::StoreFourBlocks(p_, block, sums_,
                              BlockOutputs<Element>{output + channel, channels_, count, kBlock})) {
      return;
    }
    for (int b = 0; b < kBlocks; ++b, block += block_bytes, channel += kBlock) {
      const typename Form::Stage stage(p_, *reinterpret_cast<const Header*>(block));
      stage.Store(sums_ + b * kMostPlaces, BlockOutputs<Element>{output + channel, channels_, count,
                                                                 Min(channels_ - channel, kBlock)});
    }
  }

  const BlockedParams& p_;
  const uint8_t* blocks_;
  const int32_t* offsets_;
  int32_t channels_;  // Of a place.
  const Value* corners_[kMostPlaces];
  typename Form::Sums sums_[kMostBlocks * kMostPlaces];
};

template <typename Form, typename Runner = InLine>
SPRAT_INLINE Code Convolve(Step step) {
  using Element = typename Form::Element;
  const BlockedParams& p = step.params<BlockedParams>();
  const Window& w = p.window;
  auto* image =
      reinterpret_cast<typename Form::Value*>(step.Out(p.image) + BytesToLine(step.Out(p.image)));
  Places<Form, Runner> places(p, step);
  for (int32_t batch = 0; batch < w.batches; ++batch) {
    FillImage(p, step.In<Element>(w.input) + batch * w.input_h * w.input_w * w.input_c, image);
    places.ComputeImage(image,
                        step.Out<Element>(w.output) + batch * w.output_h * w.output_w * w.output_c);
  }
  return Code::kOk;
}

// Stores the first `count` of a block's outputs.
template <typename Element>
SPRAT_INLINE void StoreFirst(const void* block, int32_t count, Element* to) {
  if (count == kBlock) {
    memcpy(to, block, sizeof(Element) * kBlock);
  } else if (count == kBlock / 2) {
    memcpy(to, block, sizeof(Element) * kBlock / 2);
  } else {
    memcpy(to, block, sizeof(Element) * static_cast<size_t>(count));
  }
}

}  // namespace sprat::blocked

#endif  // SPRAT_BACKENDS_PORTABLE_KERNELS_BLOCKED_LOOPS_H_
