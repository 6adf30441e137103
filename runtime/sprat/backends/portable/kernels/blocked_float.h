// The Form of float layers for blocked_loops.h, in the compiler's own vectors.
#ifndef SPRAT_BACKENDS_PORTABLE_KERNELS_BLOCKED_FLOAT_H_
#define SPRAT_BACKENDS_PORTABLE_KERNELS_BLOCKED_FLOAT_H_

#include "sprat/backends/portable/kernels/blocked_loops.h"

namespace sprat::blocked {

// `Lanes` has the `Vector`, and Clamp(vector, min, max), which leaves a NaN as it is.
template <typename Lanes, bool kIsDepthwise, int kTilePixels, int kTileBlocks = 1>
struct FloatBlocks : Layout<float, float, FloatHeader, kIsDepthwise> {
  using Vector = typename Lanes::Vector;
  static constexpr int kPixels = kTilePixels;
  static constexpr int kBlocks = kTileBlocks;
  static constexpr int kParts = kTurnBytes / sizeof(Vector);

  struct Weights {
    SPRAT_INLINE void Load(const void* at) {
#pragma GCC unroll 4
      for (int i = 0; i < kParts; ++i) {
        memcpy(&parts[i], static_cast<const uint8_t*>(at) + i * sizeof(Vector), sizeof(Vector));
      }
    }

    Vector parts[kParts];
  };

  struct Sums {
    SPRAT_INLINE void Start(const FloatHeader& header) { total.Load(header.bias); }
    SPRAT_INLINE void Add(const float* corner, const int32_t* offset, const Weights& weights) {
      Weights tap;
      if (kIsDepthwise) tap.Load(corner + *offset);
#pragma GCC unroll 4
      for (int i = 0; i < kParts; ++i) {
        if (kIsDepthwise) {
          total.parts[i] += weights.parts[i] * tap.parts[i];
        } else {
          total.parts[i] += weights.parts[i] * corner[*offset];
        }
      }
    }

    Weights total;
  };

  struct Stage {
    SPRAT_INLINE Stage(const BlockedParams& p, const FloatHeader& /*header*/)
        : min(BitCast<float>(p.min)), max(BitCast<float>(p.max)) {}

    SPRAT_INLINE void Store(const Sums* sums, BlockOutputs<float> outputs) const {
      StoreEach(*this, sums, outputs);
    }
    SPRAT_INLINE void StoreOne(const Sums& sums, int32_t count, float* to) const {
      float rest[kBlock];
      float* const whole = count == kBlock ? to : rest;
#pragma GCC unroll 4
      for (int i = 0; i < kParts; ++i) {
        Vector part = sums.total.parts[i];
        Lanes::Clamp(part, min, max);
        memcpy(whole + i * (kBlock / kParts), &part, sizeof(part));
      }
      if (count != kBlock) StoreFirst(rest, count, to);
    }

    float min;
    float max;
  };
};

}  // namespace sprat::blocked

#endif  // SPRAT_BACKENDS_PORTABLE_KERNELS_BLOCKED_FLOAT_H_
