#include "sprat/backends/dsp/kernels/rows.h"

#include "sprat/backends/dsp/kernels/output_stage.h"
#include "sprat/backends/portable/kernels/softmax.h"
#include "sprat/kernels/rescale_narrow.h"
#include "sprat/kernels/row_moments.h"

namespace sprat {
namespace dsp {
namespace {

// Calls `use` with what `load` gives for each byte. Loads cost half as much in a run.
template <typename Load, typename Use>
SPRAT_INLINE void ForEachByte(const int8_t* row, const int8_t* end, Load load, Use use) {
  for (const int8_t* const last = end - ((end - row) & 3); row != last; row += 4) {
    int32_t a = row[0];
    int32_t b = row[1];
    int32_t c = row[2];
    int32_t d = row[3];
    __asm__("" : "+r"(a), "+r"(b), "+r"(c), "+r"(d));
    a = load(a), b = load(b), c = load(c), d = load(d);
    __asm__("" : "+r"(a), "+r"(b), "+r"(c), "+r"(d));
    use(a), use(b), use(c), use(d);
  }
  for (; row != end; ++row) use(load(*row));
}

struct SoftmaxRows {
  SPRAT_INLINE static int32_t Largest(const int8_t* row, int32_t width) {
    uint32_t quad = RepeatByte(INT8_MIN);
    for (; width >= 4; width -= 4, row += 4) quad = MaxBytes(quad, LoadQuad(row));
    for (; width > 0; --width, ++row) quad = MaxBytes(quad, RepeatByte(*row));
    quad = MaxBytes(quad, quad >> 16);
    return ByteOf(MaxBytes(quad, quad >> 8), 0);
  }

  // The weight of a byte. The compiler would otherwise add `first` for each.
  struct Weights {
    SPRAT_INLINE Weights(const int32_t* table, int32_t first)
        : origin(reinterpret_cast<uintptr_t>(table) + first * sizeof(int32_t)) {
      __asm__("" : "+r"(origin));
    }
    SPRAT_INLINE int32_t operator()(int32_t x) const {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): the origin may lie outside the table.
      return *reinterpret_cast<const int32_t*>(origin + x * sizeof(int32_t));
    }

    uintptr_t origin;
  };

  SPRAT_INLINE static uint32_t Total(const int8_t* row, int32_t width, const int32_t* table,
                                     int32_t first) {
    uint32_t total = 0;
    ForEachByte(row, row + width, Weights(table, first), [&total](int32_t weight) {
      total += (static_cast<uint32_t>(weight) + 2048) >> 12;
    });
    return total;
  }

  SPRAT_INLINE static void Share(const int8_t* row, int32_t width, const int32_t* table,
                                 int32_t first, int32_t inverse, int32_t shift, int8_t* output) {
    const auto store = [&](int32_t share) {
      *output++ = static_cast<int8_t>(SaturateToByte(((share >> shift) - 255) >> 1));
    };
    if (inverse >= 1 << 30) {
      const int32_t fraction = WrappingShiftLeft(inverse, 1);
      return ForEachByte(row, row + width, Weights(table, first),
                         [&](int32_t weight) { store(MultiplyByFraction(weight, fraction)); });
    }
    // The reciprocal of a total just below a power of two can fall short of a half.
    for (int32_t i = 0; i < width; ++i) store(RescaleNarrow(table[first + row[i]], {inverse, 0}));
  }
};

SPRAT_INLINE int32_t SumOfBytes(const int8_t* row, const int8_t* end) {
  const auto quads = static_cast<int32_t>(end - row) >> 2;
  uint32_t raised = 0;
  for (int32_t i = quads; i > 0; --i, row += 4) {
    raised = AddUnsignedBytes(raised, LoadQuad(row) ^ RepeatByte(INT8_MIN));
  }
  int32_t sum = static_cast<int32_t>(raised) + quads * 4 * INT8_MIN;
  for (; row != end; ++row) sum += *row;
  return sum;
}

SPRAT_NOINLINE int32_t WriteDifferences(const QuantizedAdd& sub, int32_t mean, const int8_t* row,
                                        const int8_t* end, int8_t* deviations) {
  const RowDifference difference = DifferenceFrom(sub, mean);
  const Scale scale = ToScale(sub.output.multiplier);
  const int32_t stage = ShiftAndZeroPoint(scale.shift, sub.output.zero_point);
  int32_t sum = 0;
  ForEachByte(
      row, end, [&](int32_t x) { return x * difference.gain + difference.offset; },
      [&](int32_t x) {
        const int32_t value = RequantizeExact(x, scale.fraction, stage);
        *deviations++ = static_cast<int8_t>(value);
        sum += value;
      });
  return sum;
}

// A square is never negative, so it needs no correction of its rounding.
SPRAT_NOINLINE int32_t AddSquares(const QuantizedAdd& square, int32_t mean, const int8_t* row,
                                  const int8_t* end) {
  const RowDifference difference = DifferenceFrom(square, mean);
  const Scale scale = ToScale(square.output.multiplier);
  const int32_t rounding = 2 * square.output.zero_point + 1;
  int32_t sum = static_cast<int32_t>(row - end) * square.output.zero_point;
  ForEachByte(
      row, end, [&](int32_t x) { return x * difference.gain + difference.offset; },
      [&](int32_t x) {
        const int32_t twice = MultiplyByFraction(x * x, scale.fraction) >> (scale.shift - 1);
        sum += SaturateToByte((twice + rounding) >> 1);
      });
  return sum;
}

}  // namespace
}  // namespace dsp

Code SoftmaxInt8Dsp(Step step) { return RunTabledSoftmax<dsp::SoftmaxRows>(step); }

Code RowMomentsInt8Dsp(Step step) {
  return RunRowMoments<dsp::SumOfBytes, dsp::WriteDifferences, dsp::AddSquares>(step);
}

}  // namespace sprat
