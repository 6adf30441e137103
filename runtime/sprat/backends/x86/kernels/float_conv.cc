#include "sprat/backends/x86/kernels/float_conv.h"

#include "sprat/backends/portable/kernels/blocked_float.h"
#include "sprat/backends/portable/kernels/blocked_twins.h"
#include "sprat/backends/x86/kernels/avx2.h"
#include "sprat/backends/x86/kernels/avx512.h"

namespace sprat {
namespace {

// In both, a minimum or maximum with a NaN gives its second operand.

#ifdef SPRAT_HAS_AVX512_PATH
struct SixteenFloats {
  using Vector = float __attribute__((vector_size(64)));

  SPRAT_AVX512 static void Clamp(Vector& x, float min, float max) {
    x = _mm512_min_ps(_mm512_set1_ps(max), _mm512_max_ps(_mm512_set1_ps(min), x));
  }
};

template <bool kDepthwise>
SPRAT_AVX512 Code ConvolveSixteen(Step step) {
  using Form =
      blocked::FloatBlocks<SixteenFloats, kDepthwise, kDepthwise ? 8 : 6, kDepthwise ? 1 : 4>;
  return blocked::Convolve<Form, avx512::Apart>(step);
}
#endif

#ifdef SPRAT_HAS_AVX2_PATH
struct EightFloats {
  using Vector = float __attribute__((vector_size(32)));

  SPRAT_AVX2 static void Clamp(Vector& x, float min, float max) {
    x = _mm256_min_ps(_mm256_set1_ps(max), _mm256_max_ps(_mm256_set1_ps(min), x));
  }
};

template <bool kDepthwise>
SPRAT_AVX2 Code ConvolveEight(Step step) {
  return blocked::Convolve<blocked::FloatBlocks<EightFloats, kDepthwise, 6>>(step);
}
#endif

}  // namespace

Code ConvFloatX86(Step step) {
#ifdef SPRAT_HAS_AVX512_PATH
  if (avx512::Available()) return ConvolveSixteen<false>(step);
#endif
#ifdef SPRAT_HAS_AVX2_PATH
  if (avx2::Available()) return ConvolveEight<false>(step);
#endif
  return blocked::ConvolveFloat(step);
}

Code DepthwiseFloatX86(Step step) {
#ifdef SPRAT_HAS_AVX512_PATH
  if (avx512::Available()) return ConvolveSixteen<true>(step);
#endif
#ifdef SPRAT_HAS_AVX2_PATH
  if (avx2::Available()) return ConvolveEight<true>(step);
#endif
  return blocked::ConvolveFloatDepthwise(step);
}

Code ConvHybridX86(Step step) { return ConvFloatX86(step); }
Code DepthwiseHybridX86(Step step) { return DepthwiseFloatX86(step); }

}  // namespace sprat
