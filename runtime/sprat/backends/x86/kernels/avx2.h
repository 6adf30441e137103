// What the AVX2 kernels share. They are built for plain x86-64, so each function asks for the
// extension itself, and is called only if the processor has it.
#ifndef SPRAT_BACKENDS_X86_KERNELS_AVX2_H_
#define SPRAT_BACKENDS_X86_KERNELS_AVX2_H_

// On Windows, GCC stores these vectors on the stack as if it had aligned it, which it cannot.
// Define SPRAT_UNALIGNED_VECTOR_MOVES along with -Wa,-muse-unaligned-vector-move.
#if defined(__x86_64__) && \
    (!defined(_WIN32) || defined(__clang__) || defined(SPRAT_UNALIGNED_VECTOR_MOVES))
#define SPRAT_HAS_AVX2_PATH 1

#include <immintrin.h>

#include "sprat/kernels/fixed_point.h"

#define SPRAT_AVX2 __attribute__((target("avx2,fma"), flatten))

namespace sprat::avx2 {

inline bool Available() { return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"); }

SPRAT_AVX2 inline __m256i Load(const void* at) {
  return _mm256_loadu_si256(static_cast<const __m256i*>(at));
}
SPRAT_AVX2 inline __m256i LoadWidened(const int8_t* at) {
  return _mm256_cvtepi8_epi16(_mm_loadu_si128(reinterpret_cast<const __m128i*>(at)));
}

// Rescale on eight lanes, for multipliers that are not negative.
class Rescaler {
 public:
  SPRAT_AVX2 Rescaler(__m256i values, __m256i shifts)
      : even_(values),
        odd_(_mm256_srli_epi64(values, 32)),
        left_(_mm256_max_epi32(shifts, _mm256_setzero_si256())),
        right_(_mm256_sub_epi32(left_, shifts)),
        mask_(_mm256_sub_epi32(_mm256_sllv_epi32(_mm256_set1_epi32(1), right_),
                               _mm256_set1_epi32(1))),
        last_down_(_mm256_srli_epi32(mask_, 1)) {}
  SPRAT_AVX2 explicit Rescaler(Multiplier m)
      : Rescaler(_mm256_set1_epi32(m.value), _mm256_set1_epi32(m.shift)) {}

  SPRAT_AVX2 __m256i operator()(__m256i x) const {
    const __m256i half = _mm256_set1_epi64x(1 << 30);
    x = _mm256_sllv_epi32(x, left_);
    const __m256i even = _mm256_add_epi64(_mm256_mul_epi32(x, even_), half);
    const __m256i odd = _mm256_add_epi64(_mm256_mul_epi32(_mm256_srli_epi64(x, 32), odd_), half);
    const __m256i high =
        _mm256_blend_epi32(_mm256_srli_epi64(even, 31), _mm256_add_epi64(odd, odd), 0xAA);
    const __m256i rest =
        _mm256_add_epi32(_mm256_and_si256(high, mask_), _mm256_srai_epi32(high, 31));
    return _mm256_sub_epi32(_mm256_srav_epi32(high, right_), _mm256_cmpgt_epi32(rest, last_down_));
  }

 private:
  __m256i even_;
  __m256i odd_;
  __m256i left_;
  __m256i right_;
  __m256i mask_;
  __m256i last_down_;
};

// Adds the zero point, clamps, and narrows two vectors to 16 bytes: lanes 0 to 3 of the first and
// of the second, then lanes 4 to 7 of each.
class Narrower {
 public:
  SPRAT_AVX2 Narrower(int32_t zero_point, int32_t min, int32_t max)
      : zero_point_(_mm256_set1_epi32(zero_point)),
        min_(_mm_set1_epi8(static_cast<char>(min))),
        max_(_mm_set1_epi8(static_cast<char>(max))) {}

  SPRAT_AVX2 __m128i operator()(__m256i first, __m256i second) const {
    const __m256i words = _mm256_packs_epi32(_mm256_add_epi32(first, zero_point_),
                                             _mm256_add_epi32(second, zero_point_));
    const __m128i bytes =
        _mm_packs_epi16(_mm256_castsi256_si128(words), _mm256_extracti128_si256(words, 1));
    return _mm_min_epi8(_mm_max_epi8(bytes, min_), max_);
  }

 private:
  __m256i zero_point_;
  __m128i min_;
  __m128i max_;
};

}  // namespace sprat::avx2

#endif  // defined(__x86_64__)

#endif  // SPRAT_BACKENDS_X86_KERNELS_AVX2_H_
