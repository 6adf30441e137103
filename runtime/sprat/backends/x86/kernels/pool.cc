#include "sprat/backends/x86/kernels/pool.h"

#include <string.h>

#include "sprat/backends/portable/kernels/gather.h"
#include "sprat/backends/portable/kernels/slab_sum.h"
#include "sprat/backends/portable/kernels/tiled_pool.h"
#include "sprat/backends/x86/kernels/avx2.h"
#include "sprat/kernels/reference/pool.h"

namespace sprat {
namespace {

#ifdef SPRAT_HAS_AVX2_PATH

// Each of these pools kLanes channels of one window.

template <int32_t kCount>
struct LargestBytes {
  using Element = int8_t;
  using Params = PoolParams;
  static constexpr int32_t kLanes = kCount;

  SPRAT_AVX2 explicit LargestBytes(const Params& p)
      : most(_mm_set1_epi8(static_cast<char>(p.min))) {}
  SPRAT_AVX2 void Add(const int8_t* at) {
    const auto* bytes = reinterpret_cast<const __m128i*>(at);
    most = _mm_max_epi8(most, kLanes == 8 ? _mm_loadl_epi64(bytes) : _mm_loadu_si128(bytes));
  }
  SPRAT_AVX2 void Store(const Params& p, int32_t /*taps*/, int8_t* to) const {
    const __m128i bytes = _mm_min_epi8(most, _mm_set1_epi8(static_cast<char>(p.max)));
    memcpy(to, &bytes, kLanes);
  }

  __m128i most;
};

struct MeanBytes {
  using Element = int8_t;
  using Params = PoolParams;
  static constexpr int32_t kLanes = 8;

  SPRAT_AVX2 explicit MeanBytes(const Params& /*p*/) : sums(_mm256_setzero_si256()) {}
  SPRAT_AVX2 void Add(const int8_t* at) {
    sums = _mm256_add_epi32(
        sums, _mm256_cvtepi8_epi32(_mm_loadl_epi64(reinterpret_cast<const __m128i*>(at))));
  }
  SPRAT_AVX2 void Store(const Params& p, int32_t taps, int8_t* to) const {
    const __m256i nudged =
        _mm256_add_epi32(sums, _mm256_sign_epi32(_mm256_set1_epi32(taps / 2), sums));
    const __m256i means = _mm256_cvttps_epi32(
        _mm256_div_ps(_mm256_cvtepi32_ps(nudged), _mm256_set1_ps(static_cast<float>(taps))));
    const __m128i bytes = _mm_shuffle_epi32(avx2::Narrower(0, p.min, p.max)(means, means), 0xD8);
    memcpy(to, &bytes, kLanes);
  }

  __m256i sums;
};

// A minimum or maximum with a NaN gives its second operand.
template <bool kAverage>
struct PooledFloats {
  using Element = float;
  using Params = PoolParamsOf<float>;
  static constexpr int32_t kLanes = 8;

  SPRAT_AVX2 explicit PooledFloats(const Params& p) : total(_mm256_set1_ps(kAverage ? 0 : p.min)) {}
  SPRAT_AVX2 void Add(const float* at) {
    total = kAverage ? _mm256_add_ps(total, _mm256_loadu_ps(at))
                     : _mm256_max_ps(_mm256_loadu_ps(at), total);
  }
  SPRAT_AVX2 void Store(const Params& p, int32_t taps, float* to) const {
    const __m256 result =
        kAverage ? _mm256_max_ps(_mm256_set1_ps(p.min),
                                 _mm256_div_ps(total, _mm256_set1_ps(static_cast<float>(taps))))
                 : total;
    _mm256_storeu_ps(to, _mm256_min_ps(_mm256_set1_ps(p.max), result));
  }

  __m256 total;
};

template <typename Half>
struct Twice {
  using Element = typename Half::Element;
  using Params = typename Half::Params;
  static constexpr int32_t kLanes = 2 * Half::kLanes;

  SPRAT_AVX2 explicit Twice(const Params& p) : low(p), high(p) {}
  SPRAT_AVX2 void Add(const Element* at) {
    low.Add(at);
    high.Add(at + Half::kLanes);
  }
  SPRAT_AVX2 void Store(const Params& p, int32_t taps, Element* to) const {
    low.Store(p, taps, to);
    high.Store(p, taps, to + Half::kLanes);
  }

  Half low;
  Half high;
};

// The last lanes overlap the ones before, if the channels are no multiple of them.
template <typename Lanes>
SPRAT_AVX2 Code PoolInLanes(Step step) {
  using Element = typename Lanes::Element;
  const auto p = step.params<typename Lanes::Params>();  // A copy, which the stores cannot alias.
  const Window& w = p.window;
  const ptrdiff_t row_step = ptrdiff_t{w.input_w} * w.input_c;
  const auto* image = step.In<Element>(w.input);
  auto* output = step.Out<Element>(w.output);
  for (int32_t batch = 0; batch < w.batches; ++batch, image += w.input_h * row_step) {
    for (int32_t y = 0; y < w.output_h; ++y) {
      const InsideTaps rows(y * w.stride_h - w.pad_top, w.filter_h, 1, w.input_h);
      for (int32_t x = 0; x < w.output_w; ++x, output += w.input_c) {
        const InsideTaps columns(x * w.stride_w - w.pad_left, w.filter_w, 1, w.input_w);
        const Element* corner = image + rows.first * row_step + columns.first * w.input_c;
        for (int32_t next = 0; next < w.input_c; next += Lanes::kLanes) {
          const int32_t first = Min(next, w.input_c - Lanes::kLanes);
          Lanes lanes(p);
          for (int32_t i = 0; i < rows.count(); ++i) {
            const Element* row = corner + i * row_step + first;
            for (int32_t j = 0; j < columns.count(); ++j) lanes.Add(row + ptrdiff_t{j} * w.input_c);
          }
          lanes.Store(p, Max(rows.count() * columns.count(), 1), output + first);
        }
      }
    }
  }
  return Code::kOk;
}

template <typename Eight, typename Sixteen = Twice<Eight>>
Code PoolInWidestLanes(Step step) {
  const int32_t channels = step.params<typename Eight::Params>().window.input_c;
  if (channels >= 32) return PoolInLanes<Twice<Sixteen>>(step);
  return channels >= 16 ? PoolInLanes<Sixteen>(step) : PoolInLanes<Eight>(step);
}

#endif  // SPRAT_HAS_AVX2_PATH

// The compiler makes vectors of the loops, which have a fixed length.
SPRAT_INLINE Code SumInLanes(Step step) {
  constexpr int32_t kLanes = 16;
  const auto& p = step.params<SlabSumParams>();
  const int32_t count = p.sum.count;
  const auto* input = step.In<int8_t>(p.input);
  auto* output = step.Out<int8_t>(p.output);
  for (int32_t left = p.outer; left > 0; --left, input += count * p.inner, output += p.inner) {
    for (int32_t next = 0; next < p.inner; next += kLanes) {
      int32_t first = Min(next, p.inner - kLanes);
      int32_t sums[kLanes] = {};
      for (int32_t row = 0; row < count; ++row) {
        const int8_t* values = input + row * p.inner + first;
        for (int32_t i = 0; i < kLanes; ++i) sums[i] += values[i];
      }
      for (const int32_t sum : sums) {
        output[first++] =
            static_cast<int8_t>(p.sum.output.Apply(sum - count * p.sum.input_zero_point));
      }
    }
  }
  return Code::kOk;
}

#ifdef SPRAT_HAS_AVX2_PATH
SPRAT_AVX2 Code SumInWideLanes(Step step) { return SumInLanes(step); }
#endif

}  // namespace

Code AveragePoolFloatX86(Step step) {
#ifdef SPRAT_HAS_AVX2_PATH
  if (avx2::Available()) return PoolInWidestLanes<PooledFloats<true>>(step);
#endif
  return AveragePoolFloatPortable(step);
}

Code AveragePoolInt8X86(Step step) {
#ifdef SPRAT_HAS_AVX2_PATH
  if (avx2::Available()) return PoolInWidestLanes<MeanBytes>(step);
#endif
  return AveragePoolInt8Portable(step);
}

Code MaxPoolFloatX86(Step step) {
#ifdef SPRAT_HAS_AVX2_PATH
  if (avx2::Available()) return PoolInWidestLanes<PooledFloats<false>>(step);
#endif
  return MaxPoolFloatPortable(step);
}

Code MaxPoolInt8X86(Step step) {
#ifdef SPRAT_HAS_AVX2_PATH
  if (avx2::Available()) return PoolInWidestLanes<LargestBytes<8>, LargestBytes<16>>(step);
#endif
  return MaxPoolInt8Portable(step);
}

Code SumInt8X86(Step step) {
#ifdef SPRAT_HAS_AVX2_PATH
  if (avx2::Available()) return SumInWideLanes(step);
#endif
  return SumInLanes(step);
}

}  // namespace sprat
