#include "sprat/backends/dsp/host/groups.h"

#include <algorithm>

#include "sprat/backends/dsp/host/folding.h"
#include "sprat/backends/dsp/ops/conv_plan.h"

namespace sprat::dsp {
namespace {

// A batch of pairs does about this many cycles of work, to hide the cost of its calls.
constexpr int64_t kBatchCycles = 8000;
constexpr int64_t kOutputCycles = 9;
constexpr int64_t kCopyCycles = 200;  // To gather a patch that is not whole quads.

// What a channel adds to its group besides its weights.
struct ChannelConstants {
  int32_t start = 0;
  int32_t words[2] = {};
};

std::optional<ChannelConstants> ConstantsOf(const ChannelPlan& channel, const OutputStage& stage,
                                            int gain_bits, Rounding rounding) {
  const int32_t start = WrappingShiftLeft(channel.bias, gain_bits);
  if (rounding == Rounding::kFolded) {
    const auto folded = FoldChannel(channel, stage, gain_bits);
    if (!folded) return std::nullopt;
    return ChannelConstants{WrappingAdd(start, folded->offset),
                            {folded->multiplier, folded->addend}};
  }
  const Scale scale = ToScale(channel.multiplier);
  if (scale.shift < 1 || !channel.accumulator.FitsInt32(gain_bits)) return std::nullopt;
  return ChannelConstants{start,
                          {scale.fraction, ShiftAndZeroPoint(scale.shift, stage.zero_point)}};
}

// The weight for a byte of a quad of the patch, or `depth` if it has none: see
// dsp/kernels/patches.h.
int32_t PlaceOfByte(int32_t depth, int32_t quad, int32_t byte) {
  if (quad == 0) return byte < HeadOf(depth) ? byte : depth;
  return HeadOf(depth) + 4 * (quad - 1) + byte;
}

bool AppendGroup(const ChannelPlan* group, const OutputStage& stage, PackedGroups* groups) {
  PackedLayer& layer = groups->layer;
  ChannelConstants constants[4];
  for (int i = 0; i < 4; ++i) {
    const bool high = (i & 1) != 0;
    const auto found = ConstantsOf(group[i], stage, high ? 8 : 0, layer.rounding);
    if (!found) return false;
    constants[i] = *found;
    groups->words.push_back(WrappingAdd(found->start, high ? constants[i - 1].start : 0));
  }
  if (!AppendWeights(group, &groups->words)) return false;
  for (const ChannelConstants& channel : constants) {
    if (layer.rounding != Rounding::kShared) {
      groups->words.insert(groups->words.end(), channel.words, channel.words + 2);
    } else if (layer.shared[1] == 0) {
      std::ranges::copy(channel.words, layer.shared);
    } else if (!std::ranges::equal(channel.words, layer.shared)) {
      return false;
    }
  }
  return true;
}

}  // namespace

void AppendStarts(const ChannelPlan* group, std::vector<int32_t>* words) {
  for (int i = 0; i < 4; i += 2) {
    words->push_back(group[i].bias);
    words->push_back(WrappingAdd(WrappingShiftLeft(group[i + 1].bias, 8), group[i].bias));
  }
}

bool AppendWord(const ChannelPlan* pair, size_t low, size_t high, std::vector<int32_t>* words) {
  const auto half = [pair](size_t at) {
    return at < pair->weights.size() ? 256 * pair[1].weights[at] + pair[0].weights[at] : 0;
  };
  words->push_back(static_cast<int32_t>(Pair(half(low), half(high))));
  return std::min(half(low), half(high)) >= INT16_MIN;
}

bool AppendWeights(const ChannelPlan* group, std::vector<int32_t>* words) {
  const auto depth = static_cast<int32_t>(group->weights.size());
  for (int32_t quad = 0; quad < QuadsOf(depth); ++quad) {
    for (int32_t word = 0; word < 4; ++word) {
      const int32_t byte = word >> 1;
      if (!AppendWord(group + 2 * (word & 1), PlaceOfByte(depth, quad, byte),
                      PlaceOfByte(depth, quad, byte + 2), words)) {
        return false;
      }
    }
  }
  return true;
}

// Deeper patches come one pair at a time, and are quicker copied.
bool CanJoinRows(const Window& w) {
  return LayoutOf(w, 0) == PatchLayout::kBytes && (w.filter_w == 1 || w.dilation_w == 1) &&
         w.filter_w * w.input_c >= 4 && PatchDepth(w, 0) <= 80;
}

// Zero weights can fill each row of the filter up to whole quads, which need no copy. That pays
// unless very many channels multiply by them.
int32_t SlackOf(const Window& w) {
  const int32_t slack = -w.filter_w * w.input_c & 3;
  const bool helps =
      LayoutOf(w, 0) == PatchLayout::kBytes && LayoutOf(w, slack) == PatchLayout::kQuads;
  const int64_t added = PatchDepth(w, slack) - RoundUp(PatchDepth(w, 0), 4);
  if (CanJoinRows(w) && added * w.output_c > PatchDepth(w, 0) * (PatchDepth(w, 0) <= 32 ? 1 : 3)) {
    return 0;
  }
  return helps && w.input_w * w.input_c >= slack && added * w.output_c <= kCopyCycles ? slack : 0;
}

std::optional<PackedGroups> PackGroups(const Window& w, std::vector<ChannelPlan> channels,
                                       const OutputStage& stage, Rounding rounding, int32_t slack) {
  const ptrdiff_t row_bytes = ptrdiff_t{w.filter_w} * w.input_c;
  for (ChannelPlan& channel : channels) {
    std::vector<int8_t> weights(PatchDepth(w, slack));
    for (int32_t y = 0; y < w.filter_h; ++y) {
      std::copy_n(&channel.weights[y * row_bytes], row_bytes, &weights[y * (row_bytes + slack)]);
    }
    channel.weights = std::move(weights);
  }
  PackedGroups groups{{PatchDepth(w, slack), w.output_c, rounding}, slack};
  for (int32_t first = 0; first < w.output_c; first += 4) {
    if (!AppendGroup(&channels[std::min(first, w.output_c - 4)], stage, &groups)) {
      return std::nullopt;
    }
  }
  return groups;
}

int32_t PairsAtOnce(const PackedLayer& layer, ScratchLevel level) {
  const int64_t wanted = kBatchCycles / (2 * (layer.depth + kOutputCycles) * layer.channels);
  const int64_t fit = (level == ScratchLevel::kLeast ? 128 : 512) / 16 / QuadsOf(layer.depth);
  return static_cast<int32_t>(std::max<int64_t>(std::min(wanted, fit), 1));
}

}  // namespace sprat::dsp
