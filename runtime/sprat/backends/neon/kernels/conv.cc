#include "sprat/backends/neon/kernels/conv.h"

#include "sprat/backends/neon/kernels/lanes.h"
#include "sprat/backends/portable/kernels/blocked_loops.h"
#include "sprat/backends/portable/kernels/blocked_twins.h"

#if defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>
#endif

namespace sprat {

#if defined(__aarch64__)

namespace {

bool HasDotProducts() {
#if defined(__ARM_FEATURE_DOTPROD)
  return true;
#elif defined(__linux__)
  constexpr unsigned long kDotProducts = 1UL << 20;  // HWCAP_ASIMDDP, which old headers lack.
  return (getauxval(AT_HWCAP) & kDotProducts) != 0;
#else
  return false;
#endif
}

// A block's sums, four channels to a vector.
struct NeonSums {
  SPRAT_INLINE void Start(const blocked::Int8Header& header) {
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) parts[i] = vld1q_s32(header.bias + 4 * i);
  }
  SPRAT_INLINE int32x4_t Total(int part) const { return parts[part]; }

  int32x4_t parts[4];
};

class NeonStage {
 public:
  SPRAT_INLINE NeonStage(const blocked::BlockedParams& p, const blocked::Int8Header& header)
      : narrow_(p.output_zero_point, p.min, p.max) {
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) {
      rescale_[i] = {vld1q_s32(header.multiplier + 4 * i), vld1q_s32(header.shift + 4 * i)};
    }
  }

  template <typename Sums>
  SPRAT_INLINE void Store(const Sums* sums, blocked::BlockOutputs<int8_t> outputs) const {
    blocked::StoreEach(*this, sums, outputs);
  }
  template <typename Sums>
  SPRAT_INLINE void StoreOne(const Sums& sums, int32_t count, int8_t* to) const {
    const int8x16_t bytes = narrow_(rescale_[0](sums.Total(0)), rescale_[1](sums.Total(1)),
                                    rescale_[2](sums.Total(2)), rescale_[3](sums.Total(3)));
    blocked::StoreFirst(&bytes, count, to);
  }

 private:
  neon::LaneRescaler rescale_[4];
  neon::LaneNarrower narrow_;
};

struct NeonQuads : blocked::Int8Layout<int8_t> {
  static constexpr int kBlocks = 1;
  using Stage = NeonStage;

  struct Weights {
    SPRAT_INLINE void Load(const uint8_t* turn) {
#pragma GCC unroll 4
      for (int i = 0; i < 4; ++i) parts[i] = vreinterpretq_s8_u8(vld1q_u8(turn + 16 * i));
    }

    int8x16_t parts[4];
  };
};

struct DotQuads : NeonQuads {
  static constexpr int kPixels = 6;

  struct Sums : NeonSums {
    SPRAT_INLINE void Add(const int8_t* corner, const int32_t* offset, const Weights& weights) {
      const float quad = LoadUnaligned<float>(corner + *offset);  // So that it goes to a vector.
#pragma GCC unroll 4
      for (int i = 0; i < 4; ++i) {
        // SDOT by its first lane, as a number: the name would need a flag for the whole file.
        __asm__(
            ".irp "
            "n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,"
            "31;"
            ".set .Lnumber_v\\n, \\n; .endr\n\t"
            ".inst 0x4F80E000 | .Lnumber_%0 | (.Lnumber_%1 << 5) | (.Lnumber_%2 << 16)"
            : "+w"(parts[i])
            : "w"(weights.parts[i]), "w"(quad));
      }
    }
  };
};

// Each channel has two sums, of the first two products of its quads and of the last two.
struct LongQuads : NeonQuads {
  static constexpr int kPixels = 3;

  struct Sums {
    SPRAT_INLINE void Start(const Header& header) {
#pragma GCC unroll 8
      for (int i = 0; i < 8; ++i) {
        parts[i] =
            vreinterpretq_s32_u64(vmovl_u32(vreinterpret_u32_s32(vld1_s32(header.bias + 2 * i))));
      }
    }
    SPRAT_INLINE void Add(const int8_t* corner, const int32_t* offset, const Weights& weights) {
      const int8x16_t quads =
          vreinterpretq_s8_s32(vdupq_n_s32(LoadUnaligned<int32_t>(corner + *offset)));
#pragma GCC unroll 4
      for (int i = 0; i < 4; ++i) {
        parts[2 * i] =
            vpadalq_s16(parts[2 * i], vmull_s8(vget_low_s8(weights.parts[i]), vget_low_s8(quads)));
        parts[2 * i + 1] = vpadalq_s16(parts[2 * i + 1], vmull_high_s8(weights.parts[i], quads));
      }
    }
    SPRAT_INLINE int32x4_t Total(int part) const {
      return vpaddq_s32(parts[2 * part], parts[2 * part + 1]);
    }

    int32x4_t parts[8];
  };
};

struct NeonTaps : blocked::Int8DepthwiseLayout {
  static constexpr int kPixels = 4;
  static constexpr int kBlocks = 1;
  using Stage = NeonStage;

  struct Weights {
    SPRAT_INLINE void Load(const uint8_t* turn) {
      halves[0] = vld2q_s16(reinterpret_cast<const int16_t*>(turn));
      halves[1] = vld2q_s16(reinterpret_cast<const int16_t*>(turn) + blocked::kBlock);
    }

    int16x8x2_t halves[2];  // Of eight channels each, by tap.
  };

  struct Sums : NeonSums {
    SPRAT_INLINE void Add(const int16_t* corner, const int32_t* offsets, const Weights& weights) {
#pragma GCC unroll 4
      for (int i = 0; i < 4; ++i) {
        const int half = i % 2;
        const int16x8_t x = vld1q_s16(corner + offsets[i / 2] + 8 * half);
        const int16x8_t w = weights.halves[half].val[i / 2];
        parts[2 * half] = vmlal_s16(parts[2 * half], vget_low_s16(x), vget_low_s16(w));
        parts[2 * half + 1] = vmlal_high_s16(parts[2 * half + 1], x, w);
      }
    }
  };
};

}  // namespace

Code ConvInt8Neon(Step step) {
  return HasDotProducts() ? blocked::Convolve<DotQuads>(step) : blocked::Convolve<LongQuads>(step);
}

Code DepthwiseInt8Neon(Step step) { return blocked::Convolve<NeonTaps>(step); }

#else

Code ConvInt8Neon(Step step) { return blocked::ConvolveInt8(step); }
Code DepthwiseInt8Neon(Step step) { return blocked::ConvolveInt8Depthwise(step); }

#endif  // defined(__aarch64__)

}  // namespace sprat
