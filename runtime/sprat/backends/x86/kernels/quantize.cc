#include "sprat/backends/x86/kernels/quantize.h"

#include <string.h>

#include "sprat/backends/x86/kernels/avx2.h"
#include "sprat/kernels/reference/quantize.h"

namespace sprat {
namespace {

#ifdef SPRAT_HAS_AVX2_PATH

// As Quantize8. A maximum with a NaN gives its second operand.
SPRAT_AVX2 inline void QuantizeEight(const QuantizeParams& p, const float* input, uint8_t* output,
                                     size_t count) {
  const __m256 steps = _mm256_div_ps(_mm256_loadu_ps(input), _mm256_set1_ps(p.scale));
  const __m256 clamped =
      _mm256_min_ps(_mm256_max_ps(steps, _mm256_set1_ps(p.min)), _mm256_set1_ps(p.max));
  const __m256 half =
      _mm256_or_ps(_mm256_and_ps(clamped, _mm256_set1_ps(-0.0F)), _mm256_set1_ps(0.49999997F));
  const __m256i levels = _mm256_add_epi32(_mm256_cvttps_epi32(_mm256_add_ps(clamped, half)),
                                          _mm256_set1_epi32(p.zero_point));
  const __m256i low_bytes = _mm256_shuffle_epi8(levels, _mm256_set1_epi32(0x0C080400));
  const __m128i bytes =
      _mm_unpacklo_epi32(_mm256_castsi256_si128(low_bytes), _mm256_extracti128_si256(low_bytes, 1));
  memcpy(output, &bytes, count);
}

SPRAT_AVX2 Code QuantizeVectors(Step step) {
  const QuantizeParams p = step.params<QuantizeParams>();
  const auto* input = step.In<float>(p.unary.input);
  uint8_t* output = step.Out(p.unary.output);
  auto left = static_cast<size_t>(p.unary.count);
  for (; left >= 8; left -= 8, input += 8, output += 8) QuantizeEight(p, input, output, 8);
  if (left == 0) return Code::kOk;
  float rest[8] = {};
  memcpy(rest, input, left * sizeof(float));
  QuantizeEight(p, rest, output, left);
  return Code::kOk;
}

#endif  // SPRAT_HAS_AVX2_PATH

}  // namespace

Code QuantizeFloatX86(Step step) {
#ifdef SPRAT_HAS_AVX2_PATH
  if (avx2::Available()) return QuantizeVectors(step);
#endif
  return Quantize8(step);
}

}  // namespace sprat
