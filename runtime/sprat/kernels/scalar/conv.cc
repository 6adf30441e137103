#include "sprat/kernels/scalar/conv.h"

#include "sprat/kernels/scalar/pair_sum.h"

namespace sprat {
namespace scalar {
namespace {

// Two products add up to a value in [-32512, 32768]. This lifts both halves of a word to where they
// fit in 16 unsigned bits.
constexpr uint32_t kLift = 0x7FFF;
constexpr uint32_t kLiftBoth = kLift + (kLift << 16);

// Gives each lane the sum of its products, plus kLift for each two weights or odd last one.
template <int kPairs>
SPRAT_NOINLINE void LiftedSums(const int8_t* weights, int32_t depth, const uint32_t* patch,
                               uint32_t* lanes) {
  PairSum sums[kPairs];
  for (const int8_t* end = weights + (depth & ~1); weights != end; weights += 2) {
#pragma GCC unroll 2
    for (int pair = 0; pair < kPairs; ++pair) {
      sums[pair].AddUnsigned(kLiftBoth + patch[pair] * static_cast<uint32_t>(weights[0]) +
                             patch[kPairs + pair] * static_cast<uint32_t>(weights[1]));
    }
    patch += 2 * kPairs;
  }
#pragma GCC unroll 2
  for (int pair = 0; pair < kPairs; ++pair) {
    if (depth & 1)
      sums[pair].AddUnsigned(kLiftBoth + patch[pair] * static_cast<uint32_t>(*weights));
    *lanes++ = sums[pair].first();
    *lanes++ = sums[pair].second();
  }
}

constexpr int kBlockChannels = 8;

}  // namespace
}  // namespace scalar

Code ScalarConv(Step step) {
  using scalar::kBlockChannels;
  using scalar::kTilePixels;
  const auto& p = step.params<ScalarConvParams>();
  const int32_t channels = p.patches.window.output_c;
  const int32_t depth = p.patches.patch_words >> 1;
  const uint32_t lift = scalar::kLift * static_cast<uint32_t>((depth + 1) >> 1);
  const auto* multipliers = step.In<Multiplier>(p.layer.multipliers);
  scalar::PatchWalker walker(p.patches, step);
  uint32_t lanes[kTilePixels] = {};
  while (walker.Next()) {
    const auto lifted_sums = walker.narrow() ? scalar::LiftedSums<1> : scalar::LiftedSums<2>;
    const auto* weights = step.In<int8_t>(p.filter);
    const auto* bias = step.In<uint32_t>(p.folded_bias);
    for (int32_t first = 0; first < channels; first += kBlockChannels) {
      const int32_t count = Min<int32_t>(channels - first, kBlockChannels);
      int32_t sums[kTilePixels][kBlockChannels];
      for (int32_t i = 0; i < count; ++i, weights += depth) {
        lifted_sums(weights, depth, walker.patches(), lanes);
        const uint32_t start = *bias++ - lift;
#pragma GCC unroll 4
        for (int lane = 0; lane < kTilePixels; ++lane) {
          sums[lane][i] = static_cast<int32_t>(start + lanes[lane]);
        }
      }
      for (int lane = 0; lane < walker.count(); ++lane) {
        scalar::RequantizeChannels(sums[lane], count,
                                   multipliers + first * p.layer.multiplier_stride, p.layer,
                                   walker.output(lane) + first);
      }
    }
  }
  return Code::kOk;
}

}  // namespace sprat
