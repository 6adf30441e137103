#include "sprat/backends/scalar/host/estimate_plan.h"

#include <algorithm>
#include <limits>
#include <set>

namespace sprat::scalar {
namespace {

constexpr int64_t kOne = int64_t{1} << kEstimateFractionBits;
constexpr int64_t kMaxSpan = (1 << 23) - 1;

// The accumulators that no clamp decides, and how far the exact value lies above the plain
// estimate on them, in units of its last bit.
struct LinearPart {
  int64_t low = 0;
  int64_t span = 0;
  int32_t shift = 0;
  int64_t own_offset = 0;       // Already taken from the error.
  std::optional<Bounds> error;  // Empty if a ChannelScale cannot express the part.
};

// The first accumulator that gives `output` or more, or one past the last.
int64_t FirstReaching(const ChannelPlan& channel, const OutputStage& stage, int32_t output) {
  int64_t low = channel.accumulator.min;
  int64_t high = channel.accumulator.max + 1;
  while (low < high) {
    const int64_t middle = low + (high - low) / 2;
    if (Requantize(static_cast<int32_t>(middle), channel.multiplier, stage) >= output) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

// With a right shift s, the two roundings are one: floor(x * m + 1/2 + d), where d is 2^-(s+1) with
// the sign of x, or 0 if s is. The estimate lacks d and the multiplier's last bits. Both grow with
// x, so the ends of the part bound them.
Bounds ErrorOf(const LinearPart& part, Multiplier multiplier) {
  const int64_t dropped = multiplier.value & ((int64_t{1} << part.shift) - 1);
  const int64_t nudge = multiplier.shift == 0 ? 0 : (kOne / 2) >> -multiplier.shift;
  const auto error_at = [&](int64_t x) {
    return (x * dropped >> part.shift) + (x < 0 ? -nudge : nudge);
  };
  return {error_at(part.low), error_at(part.low + part.span - 1) + 1};
}

LinearPart LinearPartOf(const ChannelPlan& channel, const OutputStage& stage) {
  LinearPart part;
  // One accumulator of the least output's joins in, so that the span is never 0.
  part.low = std::max(FirstReaching(channel, stage, stage.min + 1) - 1, channel.accumulator.min);
  part.span = std::max<int64_t>(FirstReaching(channel, stage, stage.max) - part.low, 1);
  part.shift = kSlopeShift - channel.multiplier.shift;
  // Where even the lowest accumulator is clamped, the estimate would not be.
  const int32_t first = Rescale(static_cast<int32_t>(part.low), channel.multiplier);
  const bool unclamped = first >= stage.min - stage.zero_point &&  //
                         first <= stage.max - stage.zero_point;
  if (unclamped && part.span <= kMaxSpan && part.shift < 31) {
    part.error = ErrorOf(part, channel.multiplier);
  }
  return part;
}

bool Covers(const Bounds& band, const LinearPart& part) {
  return part.error && part.error->min >= band.min && part.error->max <= band.max;
}

// The band of errors, a power of two wide, that sends the fewest outputs to the exact rule: its
// share of those of the channels that it covers, and all those of the others.
Bounds BestBand(const std::vector<LinearPart>& parts) {
  Bounds best = {0, kOne};
  int64_t least = std::numeric_limits<int64_t>::max();
  for (int64_t width = 1 << 10; width < kOne; width *= 2) {
    const int64_t grain = width / 16;
    std::set<int64_t> tops;
    for (const LinearPart& part : parts) {
      if (part.error && part.error->max - part.error->min <= width && tops.size() < 256) {
        tops.insert((part.error->max + grain - 1) & -grain);
      }
    }
    for (const int64_t top : tops) {
      const Bounds band = {top - width, top};
      int64_t cost = 0;
      for (const LinearPart& part : parts) cost += Covers(band, part) ? width : kOne;
      if (cost < least) {
        least = cost;
        best = band;
      }
    }
  }
  return best;
}

}  // namespace

std::optional<EstimatePlan> PlanEstimate(const std::vector<ChannelPlan>& channels,
                                         const OutputStage& stage, Offsets offsets) {
  std::vector<LinearPart> parts;
  for (const ChannelPlan& channel : channels) {
    const Bounds& sums = channel.accumulator;
    const Bounds widened = {sums.min - kMaxSpan, sums.max + kMaxSpan};
    if (channel.multiplier.shift > 0 || !widened.FitsInt32() || sums.max - sums.min >= INT32_MAX) {
      return std::nullopt;
    }
    LinearPart& part = parts.emplace_back(LinearPartOf(channel, stage));
    if (offsets == Offsets::kOfChannels && part.error) {
      part.own_offset = part.error->max;
      part.error = Bounds{part.error->min - part.own_offset, 0};
    }
  }

  // The offset puts the estimate at or above the exact value, by at most the band's width.
  const Bounds band = BestBand(parts);
  EstimatePlan plan;
  plan.layer.offset = static_cast<uint32_t>(stage.zero_point * kOne + kOne / 2 + band.max);
  plan.layer.sure_bits = static_cast<uint32_t>(kOne - (band.max - band.min));
  plan.layer.clamp = {stage.zero_point, stage.min, stage.max};
  for (size_t i = 0; i < parts.size(); ++i) {
    const LinearPart& part = parts[i];
    const int64_t span = Covers(band, part) ? part.span : 0;
    plan.scales.push_back({static_cast<uint32_t>(span << 8 | part.shift),
                           static_cast<uint32_t>(channels[i].multiplier.value),
                           static_cast<int32_t>(part.low)});
    plan.offsets.push_back(plan.scales[i].LowEstimate() + plan.layer.offset +
                           static_cast<uint32_t>(part.own_offset));
  }
  return plan;
}

}  // namespace sprat::scalar
