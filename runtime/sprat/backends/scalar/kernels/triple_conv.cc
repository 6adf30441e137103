#include "sprat/backends/scalar/kernels/triple_conv.h"

#include "sprat/backends/portable/kernels/gather.h"
#include "sprat/backends/scalar/kernels/riscv.h"

namespace sprat {
namespace scalar {

// All channels of three pixels. The assembly knows this layout.
struct TripleTile {
  const TripleInput* inputs;
  const TripleStretch* stretches;
  const TripleStretch* last_stretch;
  int32_t weight_bytes;  // Of a group.
  int32_t lane_b;        // From the first pixel's outputs to the second's.
  int32_t lane_c;
  const uint8_t* weights;  // Of the group that comes first.
  int32_t weights_step;
  int8_t* output;
  int32_t output_step;
  const int8_t* output_end;  // Of the first pixel.
  int32_t groups;
  const LayerEstimate* estimate;
  const int8_t* whole_end;  // A group that starts before this has eight channels and one stretch.
};

#if SPRAT_RISCV
extern "C" void SpratScalarTripleTile(const TripleTile* tile);
#endif

namespace {

struct TripleCursor {
  TripleInput* next;
  uint32_t weights_at;
  TripleWords total;  // Of the stretch so far.
  TripleWords zero_points;
};

// Lists those of `count` inputs that are not 0.
SPRAT_NOINLINE void ListRun(const int8_t* a, const int8_t* b, const int8_t* c, int32_t count,
                            TripleCursor* cursor) {
  TripleCursor at = *cursor;
  const auto list = [&](int i) __attribute__((always_inline)) {
    TripleWords words = ToWords(static_cast<uint32_t>(a[i]), static_cast<uint32_t>(b[i]),
                                static_cast<uint32_t>(c[i]));
    words = {words.first - at.zero_points.first, words.second - at.zero_points.second};
    if (__builtin_expect((words.first | words.second) != 0, 1)) {
      *at.next++ = {words, at.weights_at};
      at.total = {at.total.first + words.first, at.total.second + words.second};
    }
    at.weights_at += kTripleChannels;
    __asm__("" : "+r"(at.weights_at), "+r"(at.next));  // Or GCC keeps a copy for each place.
  };
  const int8_t* const end = a + count;
  for (const int8_t* const last = end - (count & 3); a != last; a += 4, b += 4, c += 4) {
    list(0), list(1), list(2), list(3);
  }
  if ((count & 1) != 0) list(0), ++a, ++b, ++c;
  if (a != end) list(0), list(1);
  cursor->next = at.next;
  cursor->weights_at = at.weights_at;
  cursor->total = at.total;
}

// Lists a tile's inputs, and cuts them into stretches.
class TripleList {
 public:
  SPRAT_INLINE TripleList(const ConvInt8ScalarTriplesParams& p, TripleInput* inputs,
                          TripleStretch* stretches)
      : cursor_{inputs, 0, {0, 0}, p.zero_points},
        first_(inputs),
        stretch_(stretches),
        stretch_depth_(p.stretch_depth),
        room_(p.stretch_depth) {}

  SPRAT_INLINE void Add(const int8_t* a, const int8_t* b, const int8_t* c, int32_t count) {
    while (__builtin_expect(count > room_, 0)) {
      ListRun(a, b, c, room_, &cursor_);
      a += room_, b += room_, c += room_, count -= room_;
      EndStretch();
      first_ = cursor_.next;
      cursor_.total = {0, 0};
      room_ = stretch_depth_;
    }
    room_ -= count;
    ListRun(a, b, c, count, &cursor_);
  }

  SPRAT_INLINE void EndStretch() {
    constexpr uint32_t kCentre = 1U << (kTripleSumBits - 1);
    constexpr TripleWords kCentres = ToWords(kCentre, kCentre, kCentre);
    if (cursor_.next == first_) *cursor_.next++ = {{0, 0}, 0};
    *stretch_++ = {
        static_cast<uint32_t>((cursor_.next - first_) * sizeof(TripleInput)),
        {kCentres.first - 128 * cursor_.total.first, kCentres.second - 128 * cursor_.total.second}};
  }

 private:
  TripleCursor cursor_;
  const TripleInput* first_;
  TripleStretch* stretch_;
  int32_t stretch_depth_;
  int32_t room_;
};

struct TripleLayer {
  const ConvInt8ScalarTriplesParams* p;
  const int8_t* input;
  const int8_t* padding;
  TripleInput* inputs;
  TripleStretch* stretches;
};

// In these three, lanes past `count` repeat the last pixel.

SPRAT_INLINE void ListPixels(const TripleLayer& layer, const int8_t* a, int32_t count) {
  const int32_t depth = layer.p->depth;
  const int8_t* b = count > 1 ? a + depth : a;
  TripleList list(*layer.p, layer.inputs, layer.stretches);
  list.Add(a, b, count > 2 ? b + depth : b, depth);
  list.EndStretch();
}

// The usual tile: three windows in a row that are all inside. False for any other.
SPRAT_NOINLINE bool ListNeighbours(const TripleLayer& layer, PixelCursor* next) {
  const Window& w = layer.p->window;
  const int32_t top = next->y * w.stride_h - w.pad_top;
  const int32_t left = next->x * w.stride_w - w.pad_left;
  if ((top | left) < 0 || w.dilation_w != 1 || next->x + kTriplePixels > w.output_w ||
      left + 2 * w.stride_w + w.filter_w > w.input_w ||
      top + (w.filter_h - 1) * w.dilation_h >= w.input_h) {
    return false;
  }
  const int8_t* corner =
      layer.input + ((next->batch * w.input_h + top) * w.input_w + left) * w.input_c;
  next->x += kTriplePixels - 1;
  next->Advance(w);
  const int32_t step = w.stride_w * w.input_c;
  const int32_t run = w.filter_w * w.input_c;
  const int32_t row_step = w.filter_h > 1 ? w.dilation_h * w.input_w * w.input_c : 0;
  TripleList list(*layer.p, layer.inputs, layer.stretches);
  for (int32_t rows = w.filter_h;; corner += row_step) {
    list.Add(corner, corner + step, corner + 2 * step, run);
    if (--rows == 0) break;
  }
  list.EndStretch();
  return true;
}

SPRAT_NOINLINE void ListWindows(const TripleLayer& layer, PixelCursor* next, int32_t count) {
  const Window& w = layer.p->window;
  struct Corner {
    int32_t image_top;
    int32_t top;
    int32_t left;
  } corners[kTriplePixels];
  for (int32_t lane = 0; lane < kTriplePixels; ++lane) {
    corners[lane] = lane >= count
                        ? corners[lane - 1]
                        : Corner{next->batch * w.input_h, next->y * w.stride_h - w.pad_top,
                                 next->x * w.stride_w - w.pad_left};
    if (lane < count) next->Advance(w);
  }
  TripleList list(*layer.p, layer.inputs, layer.stretches);
  for (int32_t row = 0; row < w.filter_h; ++row) {
    for (int32_t column = 0; column < w.filter_w; ++column) {
      const int8_t* taps[kTriplePixels];
#pragma GCC unroll 3
      for (int32_t lane = 0; lane < kTriplePixels; ++lane) {
        const int32_t y = corners[lane].top + row * w.dilation_h;
        const int32_t x = corners[lane].left + column * w.dilation_w;
        const bool inside = static_cast<uint32_t>(y) < static_cast<uint32_t>(w.input_h) &&
                            static_cast<uint32_t>(x) < static_cast<uint32_t>(w.input_w);
        taps[lane] = inside
                         ? layer.input + ((corners[lane].image_top + y) * w.input_w + x) * w.input_c
                         : layer.padding;
      }
      list.Add(taps[0], taps[1], taps[2], w.input_c);
    }
  }
  list.EndStretch();
}

#if SPRAT_RISCV
constexpr auto ComputeTriples = SpratScalarTripleTile;
#else
// Adds the three values in `words`, which fill kTripleSumBits at most and have no sign.
void AddFromWords(TripleWords words, uint32_t* sums) {
  constexpr uint32_t kMask = (1U << kTripleSumBits) - 1;
  const uint32_t a = words.first & kMask;
  const uint32_t b =
      (words.second - ((words.first - a) >> (kTripleSumBits - kTripleSecondShift))) & kMask;
  sums[0] += a;
  sums[1] += b;
  sums[2] += (words.second - b) >> kTripleSecondShift;
}

void ComputeTripleChannel(const TripleTile& tile, const uint8_t* weights,
                          const TripleChannel& channel, int8_t* output) {
  uint32_t sums[kTriplePixels] = {channel.bias, channel.bias, channel.bias};
  const TripleInput* input = tile.inputs;
  for (const TripleStretch* stretch = tile.stretches; stretch <= tile.last_stretch; ++stretch) {
    TripleWords words = stretch->correction;
    for (size_t left = stretch->input_bytes / sizeof(*input); left > 0; --left, ++input) {
      words.first += input->words.first * weights[input->weights_at];
      words.second += input->words.second * weights[input->weights_at];
    }
    AddFromWords(words, sums);
  }
  const Estimator estimate(&channel.scale, tile.estimate, channel.offset);
  output[0] = estimate(sums[0]);
  output[tile.lane_b] = estimate(sums[1]);
  output[tile.lane_c] = estimate(sums[2]);
}

void ComputeTriples(const TripleTile* tile) {
  for (int32_t group = 0; group < tile->groups; ++group) {
    const uint8_t* weights = tile->weights + group * tile->weights_step;
    const auto* channels = reinterpret_cast<const TripleChannel*>(weights + tile->weight_bytes);
    int8_t* output = tile->output + group * tile->output_step;
    for (int c = 0; c < kTripleChannels && output + c != tile->output_end; ++c) {
      ComputeTripleChannel(*tile, weights + c, channels[c], output + c);
    }
  }
}
#endif

}  // namespace
}  // namespace scalar

Code ConvInt8ScalarTriples(Step step) {
  using scalar::kTripleChannels;
  using scalar::kTriplePixels;
  const auto& p = step.params<ConvInt8ScalarTriplesParams>();
  const Window& w = p.window;
  auto* const stretches = step.Out<scalar::TripleStretch>(p.stretches);
  auto* const padding = reinterpret_cast<int8_t*>(stretches + p.stretch_count);
  for (int32_t i = 0; i < p.padding_bytes; i += 4) {
    StoreUnaligned(__builtin_assume_aligned(padding + i, 4), 0,
                   static_cast<uint8_t>(p.input_zero_point) * 0x01010101U);
  }
  const scalar::TripleLayer layer = {&p, step.In<int8_t>(w.input), padding,
                                     step.Out<scalar::TripleInput>(p.inputs), stretches};
  const bool pointwise =
      p.padding_bytes == 0 && (w.filter_h | w.filter_w | w.stride_h | w.stride_w) == 1;
  const int32_t pixels = w.batches * w.output_h * w.output_w;
  const int32_t channels = w.output_c;
  scalar::TripleTile tile;
  tile.inputs = layer.inputs;
  tile.stretches = stretches;
  tile.last_stretch = stretches + p.stretch_count - 1;
  tile.weight_bytes = p.depth * kTripleChannels;
  tile.lane_b = channels;
  tile.lane_c = 2 * channels;
  tile.weights = step.In(p.tape);
  tile.weights_step = tile.weight_bytes + kTripleChannels * int32_t{sizeof(scalar::TripleChannel)};
  tile.output_step = kTripleChannels;
  tile.groups = DivideRoundingUp<int32_t>(channels, kTripleChannels);
  tile.estimate = &p.estimate;
  auto* const output = step.Out<int8_t>(w.output);
  const int32_t beyond_whole = p.stretch_count > 1 ? channels : channels % kTripleChannels;
  int32_t first_channel = 0;
  PixelCursor next;
  for (int32_t done = 0; done < pixels; done += kTriplePixels) {
    const int32_t count = pixels - done < kTriplePixels ? pixels - done : kTriplePixels;
    if (pointwise) {
      scalar::ListPixels(layer, layer.input + done * p.depth, count);
    } else if (!scalar::ListNeighbours(layer, &next)) {
      scalar::ListWindows(layer, &next, count);
    }
    if (count < kTriplePixels) tile.lane_b = tile.lane_c = (count - 1) * channels;
    tile.output = output + done * channels + first_channel;
    tile.output_end = output + (done + 1) * channels;
    tile.whole_end = tile.output_end - beyond_whole;
    scalar::ComputeTriples(&tile);
    // The next tile takes the groups backwards, and so starts with the weights that a flash's cache
    // still holds.
    tile.weights += (tile.groups - 1) * tile.weights_step;
    first_channel += (tile.groups - 1) * tile.output_step;
    tile.weights_step = -tile.weights_step;
    tile.output_step = -tile.output_step;
  }
  return Code::kOk;
}

}  // namespace sprat
