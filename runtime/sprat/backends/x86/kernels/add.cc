#include "sprat/backends/x86/kernels/add.h"

#include "sprat/backends/x86/kernels/avx2.h"
#include "sprat/backends/x86/kernels/avx512.h"

namespace sprat {
namespace {

struct Arrays {
  const int8_t* a;
  const int8_t* b;
  int8_t* output;
  int32_t count;
};

#ifdef SPRAT_HAS_AVX2_PATH

class VectorInput {
 public:
  SPRAT_AVX2 explicit VectorInput(const InputStage& stage)
      : zero_point_(_mm256_set1_epi32(stage.zero_point)),
        left_shift_(_mm256_set1_epi32(stage.left_shift)),
        rescale_(stage.multiplier) {}

  SPRAT_AVX2 __m256i operator()(const int8_t* at) const {
    const __m256i values =
        _mm256_cvtepi8_epi32(_mm_loadl_epi64(reinterpret_cast<const __m128i*>(at)));
    return rescale_(_mm256_sllv_epi32(_mm256_sub_epi32(values, zero_point_), left_shift_));
  }

 private:
  __m256i zero_point_;
  __m256i left_shift_;
  avx2::Rescaler rescale_;
};

// Returns how many elements it did.
SPRAT_AVX2 int32_t AddVectors(const QuantizedAdd& add, Arrays arrays) {
  const VectorInput a(add.a);
  const VectorInput b(add.b);
  const __m256i sign = _mm256_set1_epi32(add.b_sign);
  const avx2::Rescaler rescale(add.output.multiplier);
  const avx2::Narrower narrow(add.output.zero_point, add.output.min, add.output.max);
  int32_t i = 0;
  for (; i + 16 <= arrays.count; i += 16) {
    const __m256i low = _mm256_add_epi32(a(arrays.a + i), _mm256_sign_epi32(b(arrays.b + i), sign));
    const __m256i high =
        _mm256_add_epi32(a(arrays.a + i + 8), _mm256_sign_epi32(b(arrays.b + i + 8), sign));
    const __m128i bytes = _mm_shuffle_epi32(narrow(rescale(low), rescale(high)), 0xD8);
    _mm_storeu_si128(reinterpret_cast<__m128i*>(arrays.output + i), bytes);
  }
  return i;
}

#endif  // SPRAT_HAS_AVX2_PATH

#ifdef SPRAT_HAS_AVX512_PATH

// The common scale is twice that of the coarser input, which therefore does not round.
class WideSum {
 public:
  static bool Suits(const QuantizedAdd& add) {
    const InputStage& fine = IsHalf(add.a) ? add.b : add.a;
    return (IsHalf(add.a) || IsHalf(add.b)) && avx512::Halver::Suits(Lowered(fine)) &&
           avx512::Halver::Suits(add.output.multiplier);
  }

  SPRAT_AVX512 WideSum(const QuantizedAdd& add, Arrays arrays)
      : WideSum(add, arrays, !IsHalf(add.a), IsHalf(add.a) ? add.a : add.b,
                IsHalf(add.a) ? add.b : add.a) {}

  // As a Halver gives it.
  SPRAT_AVX512 __m512i operator()(int32_t at) const {
    const __m512i twice =
        halve_fine_.Apply<true>(_mm512_sllv_epi32(Load(fine_ + at, fine_zero_point_), fine_shift_));
    const __m512i fine = _mm512_srai_epi32(_mm512_add_epi32(twice, _mm512_set1_epi32(1)), 1);
    const __m512i coarse = _mm512_mullo_epi32(Load(coarse_ + at, coarse_zero_point_), coarse_gain_);
    return halve_sum_.Apply<true>(
        _mm512_mask_sub_epi32(_mm512_add_epi32(coarse, fine), subtracts_, coarse, fine));
  }

 private:
  static bool IsHalf(const InputStage& stage) {
    return stage.multiplier.value == 1 << 30 && stage.multiplier.shift == 0;
  }
  // Two equal scales leave the finer input exact too, so it can be doubled to gain a shift.
  static Multiplier Lowered(const InputStage& stage) {
    return IsHalf(stage) ? Multiplier{1 << 30, -1} : stage.multiplier;
  }

  SPRAT_AVX512 WideSum(const QuantizedAdd& add, Arrays arrays, bool swapped,
                       const InputStage& coarse, const InputStage& fine)
      : coarse_zero_point_(_mm512_set1_epi32(coarse.zero_point)),
        coarse_gain_(
            _mm512_set1_epi32((swapped ? add.b_sign : 1) * (1 << (coarse.left_shift - 1)))),
        fine_zero_point_(_mm512_set1_epi32(fine.zero_point)),
        fine_shift_(_mm512_set1_epi32(fine.left_shift + (IsHalf(fine) ? 1 : 0))),
        halve_fine_(Lowered(fine)),
        halve_sum_(add.output.multiplier),
        coarse_(swapped ? arrays.b : arrays.a),
        fine_(swapped ? arrays.a : arrays.b),
        subtracts_(!swapped && add.b_sign < 0 ? 0xFFFF : 0) {}

  SPRAT_AVX512 static __m512i Load(const int8_t* at, __m512i zero_point) {
    return _mm512_sub_epi32(
        _mm512_cvtepi8_epi32(_mm_loadu_si128(reinterpret_cast<const __m128i*>(at))), zero_point);
  }

  __m512i coarse_zero_point_;
  __m512i coarse_gain_;
  __m512i fine_zero_point_;
  __m512i fine_shift_;
  avx512::Halver halve_fine_;
  avx512::Halver halve_sum_;
  const int8_t* coarse_;
  const int8_t* fine_;
  __mmask16 subtracts_;
};

SPRAT_AVX512 int32_t AddWideVectors(const QuantizedAdd& add, Arrays arrays) {
  const WideSum sum(add, arrays);
  const avx512::HalfNarrower narrow(add.output.zero_point, add.output.min, add.output.max);
  int32_t i = 0;
  for (; i + 64 <= arrays.count; i += 64) {
    _mm512_storeu_si512(arrays.output + i, narrow(sum(i), sum(i + 16), sum(i + 32), sum(i + 48)));
  }
  for (; i + 16 <= arrays.count; i += 16) avx512::StoreBytes(narrow(sum(i)), 16, arrays.output + i);
  return i;
}

#endif  // SPRAT_HAS_AVX512_PATH

}  // namespace

Code AddInt8X86(Step step) {
  const auto& p = step.params<AddParams>();
  const Arrays arrays = {step.In<int8_t>(p.broadcast.input[0]),
                         step.In<int8_t>(p.broadcast.input[1]),
                         step.Out<int8_t>(p.broadcast.output), p.broadcast.count};
  int32_t i = 0;
#ifdef SPRAT_HAS_AVX512_PATH
  if (avx512::Available() && WideSum::Suits(p.add)) i = AddWideVectors(p.add, arrays);
#endif
#ifdef SPRAT_HAS_AVX2_PATH
  if (i == 0 && avx2::Available()) i = AddVectors(p.add, arrays);
#endif
  for (; i < arrays.count; ++i) {
    arrays.output[i] = static_cast<int8_t>(p.add.Apply(arrays.a[i], arrays.b[i]));
  }
  return Code::kOk;
}

}  // namespace sprat
