#include "sprat/kernels/scalar/packed_conv.h"

#include "sprat/kernels/scalar/armv6m.h"
#include "sprat/kernels/scalar/pair_sum.h"

namespace sprat {
namespace scalar {

// All channels of one tile. The assembly knows this layout.
struct PackedTile {
  int8_t* output_ends[kTilePixels];
  int32_t first_index;  // Minus the number of channels.
  const uint32_t* patches;
  const uint32_t* patches_end;
  LayerEstimate estimate;
  const uint32_t* stream;
};

#if SPRAT_ARMV6M
extern "C" void SpratScalarPackedTileTwo(const PackedTile* tile);
extern "C" void SpratScalarPackedTileFour(const PackedTile* tile);
#endif

namespace {

#if SPRAT_ARMV6M
constexpr auto PackedTileTwo = SpratScalarPackedTileTwo;
constexpr auto PackedTileFour = SpratScalarPackedTileFour;
#else
SPRAT_INLINE uint32_t Weight(const uint32_t* group, int index) {
  return static_cast<uint32_t>(reinterpret_cast<const int8_t*>(group)[kGroupByte[index]]);
}

template <int kPairs>
SPRAT_INLINE const uint32_t* AddGroups(const PackedTile& tile, const uint32_t* stream,
                                       PairSum* sums) {
  const uint32_t* patch = tile.patches;
  const uint32_t* const end = tile.patches_end;
  do {
    uint32_t products[kPairs] = {};
#pragma GCC unroll 4
    for (int k = 0; k < kGroupWeights; ++k) {
      const uint32_t weight = Weight(stream, k);
#pragma GCC unroll 2
      for (int pair = 0; pair < kPairs; ++pair) products[pair] += *patch++ * weight;
    }
#pragma GCC unroll 2
    for (int pair = 0; pair < kPairs; ++pair) sums[pair].Add(products[pair]);
    ++stream;
  } while (patch != end);
  return stream;
}

template <int kPairs>
SPRAT_NOINLINE void ComputeTile(const PackedTile* tile) {
  const uint32_t* stream = tile->stream;
  for (int32_t index = tile->first_index; index != 0; ++index) {
    PairSum sums[kPairs];
#pragma GCC unroll 2
    for (PairSum& sum : sums) sum = PairSum(*stream);
    stream = AddGroups<kPairs>(*tile, stream + 1, sums);
    for (; (*stream & kOutlierFlag) != 0; ++stream) {
      const auto weight = static_cast<uint32_t>(static_cast<int8_t>(*stream));
      const uint32_t* patch =
          tile->patches + ((*stream & ~kOutlierFlag) >> kOutlierIndexShift) * kPairs;
#pragma GCC unroll 2
      for (int pair = 0; pair < kPairs; ++pair) sums[pair].Add(patch[pair] * weight);
    }
    const Estimator estimate(reinterpret_cast<const ChannelScale*>(stream), &tile->estimate);
    stream += sizeof(ChannelScale) / sizeof(uint32_t);
#pragma GCC unroll 2
    for (int pair = 0; pair < kPairs; ++pair) {
      tile->output_ends[2 * pair][index] = estimate(sums[pair].first());
      tile->output_ends[2 * pair + 1][index] = estimate(sums[pair].second());
    }
  }
}

constexpr auto PackedTileTwo = ComputeTile<1>;
constexpr auto PackedTileFour = ComputeTile<2>;
#endif

}  // namespace
}  // namespace scalar

Code ScalarPackedConv(Step step) {
  const auto& p = step.params<ScalarPackedConvParams>();
  const int32_t channels = p.patches.window.output_c;
  scalar::PatchWalker walker(p.patches, step);
  scalar::PackedTile tile;
  tile.first_index = -channels;
  tile.patches = walker.patches();
  tile.estimate = p.estimate;
  tile.stream = step.In<uint32_t>(p.stream);
  while (walker.Next()) {
#pragma GCC unroll 4
    for (int lane = 0; lane < scalar::kTilePixels; ++lane) {
      tile.output_ends[lane] = walker.output(lane) + channels;
    }
    if (walker.narrow()) {
      tile.patches_end = tile.patches + (p.patches.patch_words >> 1);
      scalar::PackedTileTwo(&tile);
    } else {
      tile.patches_end = tile.patches + p.patches.patch_words;
      scalar::PackedTileFour(&tile);
    }
  }
  return Code::kOk;
}

}  // namespace sprat
