// The Stage of int8 layers for portable/kernels/blocked_loops.h, with AVX-512.
#ifndef SPRAT_BACKENDS_X86_KERNELS_VNNI_STAGE_H_
#define SPRAT_BACKENDS_X86_KERNELS_VNNI_STAGE_H_

#include "sprat/backends/portable/kernels/blocked_loops.h"
#include "sprat/backends/x86/kernels/avx512.h"

#ifdef SPRAT_HAS_AVX512_PATH

namespace sprat::avx512 {

class VnniStage {
 public:
  SPRAT_AVX512 VnniStage(const blocked::BlockedParams& p, const blocked::Int8Header& header)
      : p_(p),
        values_(_mm512_loadu_si512(header.multiplier)),
        shifts_(_mm512_loadu_si512(header.shift)) {}

  template <typename Sums>
  SPRAT_AVX512 void Store(const Sums* sums, blocked::BlockOutputs<int8_t> outputs) const {
    if (!halves()) {
      const WideRescaler rescale(values_, shifts_);
      const ByteStore store(p_.output_zero_point, p_.min, p_.max);
      for (int32_t i = 0; i < outputs.places; ++i) {
        store(rescale(sums[i].lanes), outputs.count, outputs.first + i * outputs.pitch);
      }
    } else if (p_.min >= p_.output_zero_point) {
      StoreInFours<false>(sums, outputs);
    } else {
      StoreInFours<true>(sums, outputs);
    }
  }

  // A place's 64 outputs then make one vector.
  template <typename Sums>
  SPRAT_AVX512 static bool StoreFourBlocks(const blocked::BlockedParams& p, const uint8_t* block,
                                           const Sums* sums,
                                           blocked::BlockOutputs<int8_t> outputs) {
    using blocked::Int8Header;
    const size_t stride = p.BlockBytes<Int8Header>();
    const VnniStage stages[] = {{p, *reinterpret_cast<const Int8Header*>(block)},
                                {p, *reinterpret_cast<const Int8Header*>(block + stride)},
                                {p, *reinterpret_cast<const Int8Header*>(block + 2 * stride)},
                                {p, *reinterpret_cast<const Int8Header*>(block + 3 * stride)}};
    if (!(stages[0].halves() && stages[1].halves() && stages[2].halves() && stages[3].halves())) {
      return false;
    }
    if (p.min >= p.output_zero_point) {
      StoreAcross<false>(stages, sums, outputs);
    } else {
      StoreAcross<true>(stages, sums, outputs);
    }
    return true;
  }

 private:
  SPRAT_AVX512 bool halves() const { return Halver::Suits(values_, shifts_); }
  SPRAT_AVX512 Halver halver() const { return {values_, shifts_}; }
  SPRAT_AVX512 HalfNarrower narrower() const { return {p_.output_zero_point, p_.min, p_.max}; }

  template <bool kKeepsNegatives, typename Sums>
  SPRAT_AVX512 static void StoreAcross(const VnniStage* stages, const Sums* sums,
                                       blocked::BlockOutputs<int8_t> outputs) {
    using blocked::kMostPlaces;
    const Halver halve[] = {stages[0].halver(), stages[1].halver(), stages[2].halver(),
                            stages[3].halver()};
    const HalfNarrower narrow = stages[0].narrower();
    for (int32_t i = 0; i < outputs.places; ++i, ++sums) {
      _mm512_storeu_si512(outputs.first + i * outputs.pitch,
                          narrow(halve[0].Apply<kKeepsNegatives>(sums[0].lanes),
                                 halve[1].Apply<kKeepsNegatives>(sums[kMostPlaces].lanes),
                                 halve[2].Apply<kKeepsNegatives>(sums[2 * kMostPlaces].lanes),
                                 halve[3].Apply<kKeepsNegatives>(sums[3 * kMostPlaces].lanes)));
    }
  }

  template <bool kKeepsNegatives, typename Sums>
  SPRAT_AVX512 void StoreInFours(const Sums* sums, blocked::BlockOutputs<int8_t> outputs) const {
    const Halver halve = halver();
    const HalfNarrower narrow = narrower();
    const auto lanes = static_cast<__mmask16>((1U << outputs.count) - 1);
    const ptrdiff_t pitch = outputs.pitch;
    int32_t i = 0;
    for (; i + 4 <= outputs.places; i += 4) {
      const __m512i bytes = narrow(halve.Apply<kKeepsNegatives>(sums[i].lanes),
                                   halve.Apply<kKeepsNegatives>(sums[i + 1].lanes),
                                   halve.Apply<kKeepsNegatives>(sums[i + 2].lanes),
                                   halve.Apply<kKeepsNegatives>(sums[i + 3].lanes));
      int8_t* to = outputs.first + i * pitch;
      if (pitch == blocked::kBlock) {
        _mm512_storeu_si512(to, bytes);
        continue;
      }
      _mm_mask_storeu_epi8(to, lanes, _mm512_castsi512_si128(bytes));
      _mm_mask_storeu_epi8(to + pitch, lanes, _mm512_extracti32x4_epi32(bytes, 1));
      _mm_mask_storeu_epi8(to + 2 * pitch, lanes, _mm512_extracti32x4_epi32(bytes, 2));
      _mm_mask_storeu_epi8(to + 3 * pitch, lanes, _mm512_extracti32x4_epi32(bytes, 3));
    }
    for (; i < outputs.places; ++i) {
      StoreBytes(narrow(halve.Apply<kKeepsNegatives>(sums[i].lanes)), outputs.count,
                 outputs.first + i * pitch);
    }
  }

  const blocked::BlockedParams& p_;
  __m512i values_;
  __m512i shifts_;
};

}  // namespace sprat::avx512

#endif  // SPRAT_HAS_AVX512_PATH

#endif  // SPRAT_BACKENDS_X86_KERNELS_VNNI_STAGE_H_
