// What the AVX-512 kernels share, in the manner of avx2.h. They all take VNNI too: the processors
// that lack it slow down for wide vectors.
#ifndef SPRAT_BACKENDS_X86_KERNELS_AVX512_H_
#define SPRAT_BACKENDS_X86_KERNELS_AVX512_H_

#include "sprat/backends/x86/kernels/avx2.h"

#if defined(SPRAT_HAS_AVX2_PATH) && (__GNUC__ >= 8 || __clang_major__ >= 8)
#define SPRAT_HAS_AVX512_PATH 1

#include <immintrin.h>

#include "sprat/kernels/fixed_point.h"

#define SPRAT_AVX512 __attribute__((target("avx512f,avx512bw,avx512vl,avx512vnni,fma"), flatten))

// GCC 12 warns of the lanes that its own intrinsics leave undefined.
#if !defined(__clang__)
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wuninitialized"
#endif

namespace sprat::avx512 {

inline bool Available() {
  return __builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("avx512bw") &&
         __builtin_cpu_supports("avx512vl");
}

// Among other code, GCC would keep a loop's pointers in vector registers.
struct Apart {
  template <typename Task>
  SPRAT_AVX512 SPRAT_NOINLINE static void Run(const Task& task) {
    task();
  }
};

SPRAT_AVX512 inline void StoreBytes(__m128i bytes, int32_t count, int8_t* to) {
  // A load that follows a masked store must wait for it.
  if (count == 16) return _mm_storeu_si128(reinterpret_cast<__m128i*>(to), bytes);
  _mm_mask_storeu_epi8(to, static_cast<__mmask16>((1U << count) - 1), bytes);
}

// Rescale on 16 lanes, for multipliers that are not negative.
class WideRescaler {
 public:
  SPRAT_AVX512 WideRescaler(__m512i values, __m512i shifts)
      : even_(values),
        odd_(_mm512_srli_epi64(values, 32)),
        left_(_mm512_max_epi32(shifts, _mm512_setzero_si512())),
        right_(_mm512_sub_epi32(left_, shifts)),
        mask_(_mm512_sub_epi32(_mm512_sllv_epi32(_mm512_set1_epi32(1), right_),
                               _mm512_set1_epi32(1))),
        last_down_(_mm512_srli_epi32(mask_, 1)) {}
  SPRAT_AVX512 explicit WideRescaler(Multiplier m)
      : WideRescaler(_mm512_set1_epi32(m.value), _mm512_set1_epi32(m.shift)) {}

  SPRAT_AVX512 __m512i operator()(__m512i x) const {
    const __m512i half = _mm512_set1_epi64(1 << 30);
    x = _mm512_sllv_epi32(x, left_);
    const __m512i even = _mm512_add_epi64(_mm512_mul_epi32(x, even_), half);
    const __m512i odd = _mm512_add_epi64(_mm512_mul_epi32(_mm512_srli_epi64(x, 32), odd_), half);
    const __m512i high =
        _mm512_mask_blend_epi32(0xAAAA, _mm512_srli_epi64(even, 31), _mm512_add_epi64(odd, odd));
    const __m512i rest =
        _mm512_add_epi32(_mm512_and_si512(high, mask_), _mm512_srai_epi32(high, 31));
    const __m512i down = _mm512_srav_epi32(high, right_);
    return _mm512_mask_add_epi32(down, _mm512_cmpgt_epi32_mask(rest, last_down_), down,
                                 _mm512_set1_epi32(1));
  }

 private:
  __m512i even_;
  __m512i odd_;
  __m512i left_;
  __m512i right_;
  __m512i mask_;
  __m512i last_down_;
};

// The same in half the instructions, for multipliers below one half. It stops short of the last
// rounding, and gives twice the result, rounded down. A multiplier is taken as 1 + fraction / 2^32.
class Halver {
 public:
  SPRAT_AVX512 static bool Suits(__m512i values, __m512i shifts) {
    const __mmask16 fine = _mm512_mask_cmplt_epi32_mask(
        _mm512_test_epi32_mask(values, _mm512_set1_epi32(1 << 30)), shifts, _mm512_setzero_si512());
    return fine == _mm512_test_epi32_mask(values, values);
  }
  static bool Suits(Multiplier m) { return m.value >= 1 << 30 && m.shift < 0; }

  SPRAT_AVX512 Halver(__m512i values, __m512i shifts)
      : even_(_mm512_add_epi32(values, values)),
        odd_(_mm512_srli_epi64(even_, 32)),
        right_(_mm512_mask_sub_epi32(_mm512_set1_epi32(31), _mm512_test_epi32_mask(values, values),
                                     _mm512_set1_epi32(-1), shifts)) {}
  SPRAT_AVX512 explicit Halver(Multiplier m)
      : Halver(_mm512_set1_epi32(m.value), _mm512_set1_epi32(m.shift)) {}

  // Without kKeepsNegatives, a negative result may be one too high, but not above 0.
  template <bool kKeepsNegatives>
  SPRAT_AVX512 __m512i Apply(__m512i x) const {
    const __m512i half = _mm512_set1_epi64(int64_t{1} << 31);
    const __m512i even = _mm512_add_epi64(_mm512_mul_epi32(x, even_), half);
    const __m512i odd = _mm512_add_epi64(_mm512_mul_epi32(_mm512_srli_epi64(x, 32), odd_), half);
    __m512i high = _mm512_add_epi32(x, _mm512_mask_shuffle_epi32(odd, 0x5555, even, _MM_PERM_DDBB));
    if (kKeepsNegatives) high = _mm512_add_epi32(high, _mm512_srai_epi32(high, 31));
    return _mm512_srav_epi32(high, right_);
  }

 private:
  __m512i even_;
  __m512i odd_;
  __m512i right_;
};

// Rounds what a Halver gives, adds the zero point, and clamps to bytes.
class HalfNarrower {
 public:
  SPRAT_AVX512 HalfNarrower(int32_t zero_point, int32_t min, int32_t max)
      : offset_(_mm512_set1_epi16(static_cast<int16_t>(2 * zero_point + 1))),
        min_(_mm512_set1_epi8(static_cast<char>(min))),
        max_(_mm512_set1_epi8(static_cast<char>(max))) {}

  SPRAT_AVX512 __m512i operator()(__m512i a, __m512i b, __m512i c, __m512i d) const {
    const __m512i order = _mm512_set_epi32(15, 11, 7, 3, 14, 10, 6, 2, 13, 9, 5, 1, 12, 8, 4, 0);
    const __m512i bytes = _mm512_packs_epi16(Words(a, b), Words(c, d));
    return _mm512_permutexvar_epi32(order, _mm512_min_epi8(_mm512_max_epi8(bytes, min_), max_));
  }
  SPRAT_AVX512 __m128i operator()(__m512i a) const {
    return _mm512_castsi512_si128((*this)(a, a, a, a));
  }

 private:
  SPRAT_AVX512 __m512i Words(__m512i a, __m512i b) const {
    return _mm512_srai_epi16(_mm512_adds_epi16(_mm512_packs_epi32(a, b), offset_), 1);
  }

  __m512i offset_;
  __m512i min_;
  __m512i max_;
};

// Adds the zero point, clamps, and stores up to 16 bytes.
class ByteStore {
 public:
  SPRAT_AVX512 ByteStore(int32_t zero_point, int32_t min, int32_t max)
      : zero_point_(_mm512_set1_epi32(zero_point)),
        min_(_mm_set1_epi8(static_cast<char>(min))),
        max_(_mm_set1_epi8(static_cast<char>(max))) {}

  SPRAT_AVX512 void operator()(__m512i x, int32_t count, int8_t* to) const {
    const __m128i bytes = _mm512_cvtsepi32_epi8(_mm512_add_epi32(x, zero_point_));
    StoreBytes(_mm_min_epi8(_mm_max_epi8(bytes, min_), max_), count, to);
  }

 private:
  __m512i zero_point_;
  __m128i min_;
  __m128i max_;
};

}  // namespace sprat::avx512

#endif  // SPRAT_HAS_AVX2_PATH

#endif  // SPRAT_BACKENDS_X86_KERNELS_AVX512_H_
