#include "sprat/backends/x86/kernels/mul.h"

#include "sprat/backends/x86/kernels/avx2.h"
#include "sprat/backends/x86/kernels/avx512.h"
#include "sprat/kernels/reference/mul.h"

namespace sprat {
namespace {

// `multiply(a, b, count, output)` returns how many of a row's elements it did.
template <typename Multiply>
SPRAT_INLINE Code MultiplyEachRow(Step step, const Multiply& multiply) {
  const auto& p = step.params<MulParams>();
  const int32_t count = p.broadcast.count;
  auto* output = step.Out<int8_t>(p.broadcast.output);
  AxisWalk rows(step.trailing<WalkAxis, MulParams>(), p.broadcast.outer_rank);
  do {
    const int8_t* a = step.In<int8_t>(p.broadcast.input[0]) + rows.offset(0);
    const int8_t* b = step.In<int8_t>(p.broadcast.input[1]) + rows.offset(1);
    for (int32_t i = multiply(a, b, count, output); i < count; ++i) {
      output[i] = static_cast<int8_t>(p.mul.Apply(a[i], b[i]));
    }
    output += count;
  } while (rows.Next());
  return Code::kOk;
}

#ifdef SPRAT_HAS_AVX512_PATH

class WideProducts {
 public:
  SPRAT_AVX512 explicit WideProducts(const QuantizedMul& mul)
      : a_zero_point_(_mm512_set1_epi32(mul.a_zero_point)),
        b_zero_point_(_mm512_set1_epi32(mul.b_zero_point)),
        halve_(mul.output.multiplier),
        narrow_(mul.output.zero_point, mul.output.min, mul.output.max) {}

  SPRAT_AVX512 int32_t operator()(const int8_t* a, const int8_t* b, int32_t count,
                                  int8_t* output) const {
    for (int32_t i = 0; i < count; i += 32) {
      const __mmask32 lanes = count - i < 32 ? (1U << (count - i)) - 1 : ~0U;
      const __m256i x = _mm256_maskz_loadu_epi8(lanes, a + i);
      const __m256i y = _mm256_maskz_loadu_epi8(lanes, b + i);
      const __m512i low = Sixteen(_mm256_castsi256_si128(x), _mm256_castsi256_si128(y));
      const __m512i high = Sixteen(_mm256_extracti128_si256(x, 1), _mm256_extracti128_si256(y, 1));
      _mm256_mask_storeu_epi8(output + i, lanes,
                              _mm512_castsi512_si256(narrow_(low, high, low, high)));
    }
    return count;
  }

 private:
  SPRAT_AVX512 __m512i Sixteen(__m128i a, __m128i b) const {
    return halve_.Apply<true>(
        _mm512_mullo_epi32(_mm512_sub_epi32(_mm512_cvtepi8_epi32(a), a_zero_point_),
                           _mm512_sub_epi32(_mm512_cvtepi8_epi32(b), b_zero_point_)));
  }

  __m512i a_zero_point_;
  __m512i b_zero_point_;
  avx512::Halver halve_;
  avx512::HalfNarrower narrow_;
};

SPRAT_AVX512 Code MultiplyWide(Step step) {
  return MultiplyEachRow(step, WideProducts(step.params<MulParams>().mul));
}

#endif  // SPRAT_HAS_AVX512_PATH

#ifdef SPRAT_HAS_AVX2_PATH

class VectorProducts {
 public:
  SPRAT_AVX2 explicit VectorProducts(const QuantizedMul& mul)
      : mul_(mul),
        rescale_(mul.output.multiplier),
        narrow_(mul.output.zero_point, mul.output.min, mul.output.max) {}

  SPRAT_AVX2 int32_t operator()(const int8_t* a, const int8_t* b, int32_t count,
                                int8_t* output) const {
    int32_t i = 0;
    for (; i + 16 <= count; i += 16) {
      const __m128i bytes = narrow_(Eight(a + i, b + i), Eight(a + i + 8, b + i + 8));
      _mm_storeu_si128(reinterpret_cast<__m128i*>(output + i), _mm_shuffle_epi32(bytes, 0xD8));
    }
    return i;
  }

 private:
  SPRAT_AVX2 static __m256i Load(const int8_t* at, int32_t zero_point) {
    const __m128i bytes = _mm_loadl_epi64(reinterpret_cast<const __m128i*>(at));
    return _mm256_sub_epi32(_mm256_cvtepi8_epi32(bytes), _mm256_set1_epi32(zero_point));
  }
  SPRAT_AVX2 __m256i Eight(const int8_t* a, const int8_t* b) const {
    return rescale_(_mm256_mullo_epi32(Load(a, mul_.a_zero_point), Load(b, mul_.b_zero_point)));
  }

  QuantizedMul mul_;
  avx2::Rescaler rescale_;
  avx2::Narrower narrow_;
};

SPRAT_AVX2 Code MultiplyVectors(Step step) {
  return MultiplyEachRow(step, VectorProducts(step.params<MulParams>().mul));
}

#endif  // SPRAT_HAS_AVX2_PATH

}  // namespace

Code MulInt8X86(Step step) {
#ifdef SPRAT_HAS_AVX512_PATH
  if (avx512::Available() &&
      avx512::Halver::Suits(step.params<MulParams>().mul.output.multiplier)) {
    return MultiplyWide(step);
  }
#endif
#ifdef SPRAT_HAS_AVX2_PATH
  if (avx2::Available()) return MultiplyVectors(step);
#endif
  return MulInt8(step);
}

}  // namespace sprat
