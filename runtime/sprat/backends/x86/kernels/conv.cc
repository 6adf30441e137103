#include "sprat/backends/x86/kernels/conv.h"

#include "sprat/backends/portable/kernels/blocked_loops.h"
#include "sprat/backends/portable/kernels/blocked_twins.h"
#include "sprat/backends/x86/kernels/avx2.h"
#include "sprat/backends/x86/kernels/avx512.h"
#include "sprat/backends/x86/kernels/vnni_stage.h"

namespace sprat {
namespace {

#ifdef SPRAT_HAS_AVX512_PATH

struct VnniWeights {
  SPRAT_AVX512 void Load(const uint8_t* turn) { lanes = _mm512_loadu_si512(turn); }

  __m512i lanes;
};

// VPDPBUSD takes its inputs unsigned.
struct VnniQuads : blocked::Int8Layout<uint8_t> {
  static constexpr int kPixels = 6;
  static constexpr int kBlocks = 4;
  using Weights = VnniWeights;
  using Stage = avx512::VnniStage;

  struct Sums {
    SPRAT_AVX512 void Start(const Header& header) {
      lanes = _mm512_loadu_si512(header.unsigned_bias);
    }
    SPRAT_AVX512 void Add(const uint8_t* corner, const int32_t* offset, const Weights& weights) {
      AddQuads(_mm512_set1_epi32(LoadUnaligned<int32_t>(corner + *offset)), weights.lanes);
    }
    // With the intrinsic, GCC copies each sum in and out.
    SPRAT_AVX512 void AddQuads(__m512i inputs, __m512i weights) {
      __asm__("vpdpbusd %2, %1, %0" : "+v"(lanes) : "v"(inputs), "v"(weights));
    }

    __m512i lanes;
  };

  SPRAT_AVX512 static bool StoreFourBlocks(const blocked::BlockedParams& p, const uint8_t* block,
                                           const Sums* sums,
                                           blocked::BlockOutputs<int8_t> outputs) {
    return Stage::StoreFourBlocks(p, block, sums, outputs);
  }
};

// With one block, loads would limit the above. This loads two quads at once, which then alternate
// along the lanes. The two must be neighbours in the image.
struct VnniOctets : blocked::Int8Layout<uint8_t> {
  static constexpr int kPixels = 8;
  static constexpr int kBlocks = 1;
  static constexpr int32_t kTurns = 2;
  using Stage = avx512::VnniStage;

  static bool Suits(const blocked::BlockedParams& p) {
    return p.window.input_c % (kTurns * blocked::kQuad) == 0 &&
           p.window.output_c <= blocked::kBlock;
  }

  struct Weights {
    SPRAT_AVX512 void Load(const uint8_t* turn) {
      const __m512i first = _mm512_loadu_si512(turn);
      const __m512i second = _mm512_loadu_si512(turn + blocked::kTurnBytes);
      straight = _mm512_mask_blend_epi32(0xAAAA, first, second);
      crossed = _mm512_mask_blend_epi32(0xAAAA, second, first);
    }

    __m512i straight;
    __m512i crossed;
  };

  struct Sums : VnniQuads::Sums {
    SPRAT_AVX512 void Add(const uint8_t* corner, const int32_t* offset, const Weights& weights) {
      const __m512i quads = _mm512_set1_epi64(LoadUnaligned<int64_t>(corner + *offset));
      AddQuads(quads, weights.straight);
      AddQuads(_mm512_shuffle_epi32(quads, _MM_PERM_CDAB), weights.crossed);
    }
  };
};

struct VnniTaps : blocked::Int8DepthwiseLayout {
  static constexpr int kPixels = 8;
  static constexpr int kBlocks = 1;
  using Weights = VnniWeights;
  using Stage = avx512::VnniStage;

  struct Sums {
    SPRAT_AVX512 void Start(const Header& header) { lanes = _mm512_loadu_si512(header.bias); }
    SPRAT_AVX512 void Add(const int16_t* corner, const int32_t* offsets, const Weights& weights) {
      const __m512i order =
          _mm512_mullo_epi32(_mm512_set_epi32(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0),
                             _mm512_set1_epi32(0x10001));
      const __m512i pairs =
          _mm512_permutex2var_epi16(_mm512_castsi256_si512(avx2::Load(corner + offsets[0])),
                                    _mm512_add_epi32(order, _mm512_set1_epi32(32 << 16)),
                                    _mm512_castsi256_si512(avx2::Load(corner + offsets[1])));
      __asm__("vpdpwssd %2, %1, %0" : "+v"(lanes) : "v"(pairs), "v"(weights.lanes));
    }

    __m512i lanes;
  };
};

template <typename Form>
SPRAT_AVX512 Code ConvolveVnni(Step step) {
  return blocked::Convolve<Form, avx512::Apart>(step);
}

#endif  // SPRAT_HAS_AVX512_PATH

#ifdef SPRAT_HAS_AVX2_PATH

// A block's channels 0 to 3 and 8 to 11, and the others. This is the order that unpacking makes and
// packing undoes.
struct Halves {
  SPRAT_AVX2 void Load(const void* at) {
    const __m256i first = avx2::Load(at);
    const __m256i second = avx2::Load(static_cast<const __m256i*>(at) + 1);
    low = _mm256_permute2x128_si256(first, second, 0x20);
    high = _mm256_permute2x128_si256(first, second, 0x31);
  }

  __m256i low;
  __m256i high;
};

SPRAT_AVX2 inline Halves HalvesAt(const void* at) {
  Halves halves;
  halves.Load(at);
  return halves;
}

// VPMADDWD takes two products of int16 values at a time, and never saturates.
SPRAT_AVX2 inline void AddPairs(__m256i& sums, __m256i inputs, __m256i weights) {
  sums = _mm256_add_epi32(sums, _mm256_madd_epi16(inputs, weights));
  __asm__("" : "+x"(sums));  // Or GCC regroups the additions, and spills.
}

class Avx2Stage {
 public:
  SPRAT_AVX2 Avx2Stage(const blocked::BlockedParams& p, const blocked::Int8Header& header)
      : low_(HalvesAt(header.multiplier).low, HalvesAt(header.shift).low),
        high_(HalvesAt(header.multiplier).high, HalvesAt(header.shift).high),
        narrow_(p.output_zero_point, p.min, p.max) {}

  template <typename Sums>
  SPRAT_AVX2 void Store(const Sums* sums, blocked::BlockOutputs<int8_t> outputs) const {
    blocked::StoreEach(*this, sums, outputs);
  }
  template <typename Sums>
  SPRAT_AVX2 void StoreOne(const Sums& sums, int32_t count, int8_t* to) const {
    const __m128i bytes = narrow_(low_(sums.total.low), high_(sums.total.high));
    blocked::StoreFirst(&bytes, count, to);
  }

 private:
  avx2::Rescaler low_;
  avx2::Rescaler high_;
  avx2::Narrower narrow_;
};

struct Avx2Quads : blocked::Int8Layout<int16_t> {
  static constexpr int kPixels = 4;
  static constexpr int kBlocks = 1;
  using Stage = Avx2Stage;

  // Each channel's first two weights, and its last two.
  struct Weights {
    SPRAT_AVX2 void Load(const uint8_t* turn) {
      const Halves quads = HalvesAt(turn);
      // A byte goes to the top of its half of a lane, whence a shift brings it down with its sign.
      const __m256i front = _mm256_broadcastsi128_si256(
          _mm_setr_epi8(0, 0, 1, 1, 4, 4, 5, 5, 8, 8, 9, 9, 12, 12, 13, 13));
      const __m256i back = _mm256_add_epi8(front, _mm256_set1_epi8(2));
      first = {Widen(quads.low, front), Widen(quads.high, front)};
      last = {Widen(quads.low, back), Widen(quads.high, back)};
    }
    SPRAT_AVX2 static __m256i Widen(__m256i quads, __m256i order) {
      return _mm256_srai_epi16(_mm256_shuffle_epi8(quads, order), 8);
    }

    Halves first;
    Halves last;
  };

  struct Sums {
    SPRAT_AVX2 void Start(const Header& header) { total.Load(header.bias); }
    SPRAT_AVX2 void Add(const int16_t* corner, const int32_t* offset, const Weights& weights) {
      AddPair(corner + *offset, weights.first);
      AddPair(corner + *offset + 2, weights.last);
    }
    SPRAT_AVX2 void AddPair(const int16_t* pair, const Halves& weights) {
      const __m256i inputs = _mm256_set1_epi32(LoadUnaligned<int32_t>(pair));
      AddPairs(total.low, inputs, weights.low);
      AddPairs(total.high, inputs, weights.high);
    }

    Halves total;
  };
};

struct Avx2Taps : blocked::Int8DepthwiseLayout {
  static constexpr int kPixels = 4;
  static constexpr int kBlocks = 1;
  using Weights = Halves;
  using Stage = Avx2Stage;

  struct Sums {
    SPRAT_AVX2 void Start(const Header& header) { total.Load(header.bias); }
    SPRAT_AVX2 void Add(const int16_t* corner, const int32_t* offsets, const Halves& weights) {
      const __m256i first = avx2::Load(corner + offsets[0]);
      const __m256i second = avx2::Load(corner + offsets[1]);
      AddPairs(total.low, _mm256_unpacklo_epi16(first, second), weights.low);
      AddPairs(total.high, _mm256_unpackhi_epi16(first, second), weights.high);
    }

    Halves total;
  };
};

template <typename Form>
SPRAT_AVX2 Code ConvolveAvx2(Step step) {
  return blocked::Convolve<Form>(step);
}

#endif  // SPRAT_HAS_AVX2_PATH

}  // namespace

Code ConvInt8X86(Step step) {
#ifdef SPRAT_HAS_AVX512_PATH
  if (avx512::Available()) {
    return VnniOctets::Suits(step.params<blocked::BlockedParams>()) ? ConvolveVnni<VnniOctets>(step)
                                                                    : ConvolveVnni<VnniQuads>(step);
  }
#endif
#ifdef SPRAT_HAS_AVX2_PATH
  if (avx2::Available()) return ConvolveAvx2<Avx2Quads>(step);
#endif
  return blocked::ConvolveInt8(step);
}

Code DepthwiseInt8X86(Step step) {
#ifdef SPRAT_HAS_AVX512_PATH
  if (avx512::Available()) return ConvolveVnni<VnniTaps>(step);
#endif
#ifdef SPRAT_HAS_AVX2_PATH
  if (avx2::Available()) return ConvolveAvx2<Avx2Taps>(step);
#endif
  return blocked::ConvolveInt8Depthwise(step);
}

}  // namespace sprat
