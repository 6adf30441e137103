#include "sprat/backends/dsp/kernels/binary.h"

namespace sprat {
namespace dsp {

// Rows of at least one quad. A stride is 4, or 0 for an input that repeats.
struct QuadRows {
  const int8_t* a;
  const int8_t* b;
  int8_t* output;
  int32_t b_stride;
  int32_t a_stride;  // Only an ExactSum may have 0.
  int32_t row_bytes;
  int8_t* end;
  int32_t a_skip;  // From the end of one row to the start of the next.
  int32_t b_skip;
};

extern "C" {
void sprat_dsp_exact_sum(const QuadRows& rows, const ExactSum& rule);
void sprat_dsp_linear_sum(const QuadRows& rows, const LinearSum& rule);
void sprat_dsp_product(const QuadRows& rows, const Product& rule);
}

namespace {

#if SPRAT_HAS_DSP

SPRAT_INLINE void MapWords(const QuadRows& rows, const ExactSum& rule) {
  sprat_dsp_exact_sum(rows, rule);
}
SPRAT_INLINE void MapWords(const QuadRows& rows, const LinearSum& rule) {
  sprat_dsp_linear_sum(rows, rule);
}
SPRAT_INLINE void MapWords(const QuadRows& rows, const Product& rule) {
  sprat_dsp_product(rows, rule);
}

#endif  // SPRAT_HAS_DSP

int32_t Apply(const ExactSum& rule, int32_t coarse, int32_t fine) {
  const int32_t raised =
      MultiplyByFraction(fine * rule.fine_gain + rule.fine_offset, rule.fine_fraction);
  const int32_t rounded = rule.fine_shift < 32 ? RoundingShiftRight(raised, rule.fine_shift) : 0;
  return RequantizeExact(coarse * rule.coarse_gain + rule.offset + rule.sign * rounded,
                         rule.output.fraction, rule.output.shift_and_zero_point);
}
int32_t Apply(const LinearSum& rule, int32_t a, int32_t b) { return rule.Apply(a, b); }
int32_t Apply(const Product& rule, int32_t a, int32_t b) {
  return RequantizeExact((a + Low(rule.a_offset)) * (b + Low(rule.b_offset)), rule.output.fraction,
                         rule.output.shift_and_zero_point);
}

template <typename Rule>
void MapBytes(const QuadRows& rows, const Rule& rule) {
  int32_t a_at = 0;
  int32_t b_at = 0;
  for (int8_t* output = rows.output; output != rows.end; a_at += rows.a_skip, b_at += rows.b_skip) {
    for (const int8_t* const end = output + rows.row_bytes; output != end;
         output += 4, a_at += rows.a_stride, b_at += rows.b_stride) {
      const uint32_t a = LoadQuad(rows.a + a_at);
      const uint32_t b = LoadQuad(rows.b + b_at);
      for (int i = 0; i < 4; ++i) {
        output[i] = static_cast<int8_t>(Apply(rule, ByteOf(a, i), ByteOf(b, i)));
      }
    }
  }
}

// The rule has no type, so that all rules share MapAnyRows.
using RowsMapper = void (*)(const QuadRows& rows, const void* rule);

template <typename Rule>
SPRAT_INLINE void Map(const QuadRows& rows, const void* rule) {
#if SPRAT_HAS_DSP
  if (AllowsWords(rows.a, rows.b)) return MapWords(rows, *static_cast<const Rule*>(rule));
#endif
  MapBytes(rows, *static_cast<const Rule*>(rule));
}

// An input's part in a row.
class Operand {
 public:
  SPRAT_INLINE Operand(const int8_t* row, bool moves) : row_(row), moves_(moves) {
    StoreQuad(quad_, RepeatByte(*row));
  }

  const int8_t* quads() const { return moves_ ? row_ : quad_; }
  int32_t stride() const { return moves_ ? 4 : 0; }

  // The last bytes, which make no whole quad.
  const int8_t* Tail(int32_t first, int32_t end) {
    for (int32_t i = first; moves_ && i < end; ++i) quad_[i & 3] = row_[i];
    return quad_;
  }

 private:
  const int8_t* row_;
  bool moves_;
  alignas(4) int8_t quad_[4];
};

// Rows that are whole quads of both inputs, along one axis at most.
template <typename Rule>
SPRAT_INLINE int8_t* MapPlainRows(Step step, const BinaryParams<Rule>& p, int8_t* output) {
  const int a = p.swapped ? 1 : 0;
  const int32_t count = p.broadcast.count;
  QuadRows rows = {step.In<int8_t>(p.broadcast.input[a]),
                   step.In<int8_t>(p.broadcast.input[1 - a]),
                   output,
                   4,
                   4,
                   count,
                   output + count,
                   0,
                   0};
  if (p.broadcast.outer_rank > 0) {
    const WalkAxis& axis = *step.trailing<WalkAxis, BinaryParams<Rule>>();
    rows.end = output + axis.size * count;
    rows.a_skip = axis.stride[a] - count;
    rows.b_skip = axis.stride[1 - a] - count;
  }
  Map<Rule>(rows, &p.rule);
  return rows.end;
}

SPRAT_NOINLINE int8_t* MapAnyRows(Step step, const Broadcast& broadcast, const WalkAxis* axes,
                                  bool swapped, RowsMapper map, const void* rule) {
  const int32_t count = broadcast.count;
  const int32_t whole = count & ~3;
  auto* output = step.Out<int8_t>(broadcast.output);
  AxisWalk rows(axes, broadcast.outer_rank);
  const auto operand = [&](int i) {
    return Operand(step.In<int8_t>(broadcast.input[i]) + rows.offset(i), broadcast.moves[i] != 0);
  };
  do {
    Operand a = operand(swapped ? 1 : 0);
    Operand b = operand(swapped ? 0 : 1);
    if (whole > 0) {
      map({a.quads(), b.quads(), output, b.stride(), a.stride(), whole, output + whole, 0, 0},
          rule);
    }
    if (whole < count) {
      int8_t tail[4];
      map({a.Tail(whole, count), b.Tail(whole, count), tail, 0, 4, 4, tail + 4, 0, 0}, rule);
      for (int32_t i = whole; i < count; ++i) output[i] = tail[i & 3];
    }
    output += count;
  } while (rows.Next());
  return output;
}

template <typename Rule>
SPRAT_INLINE Code MapRows(Step step) {
  const auto& p = step.params<BinaryParams<Rule>>();
  const Broadcast& broadcast = p.broadcast;
  auto* const first = step.Out<int8_t>(broadcast.output);
  const bool plain = (broadcast.count & 3) == 0 && broadcast.outer_rank <= 1 &&
                     (broadcast.moves[0] & broadcast.moves[1]) != 0;
  int8_t* const end =
      plain ? MapPlainRows(step, p, first)
            : MapAnyRows(step, broadcast, step.trailing<WalkAxis, BinaryParams<Rule>>(), p.swapped,
                         Map<Rule>, &p.rule);
  FinishClamp(first, static_cast<int32_t>(end - first), p.range);
  return Code::kOk;
}

}  // namespace
}  // namespace dsp

Code AddInt8DspExact(Step step) { return dsp::MapRows<dsp::ExactSum>(step); }
Code AddInt8DspLinear(Step step) { return dsp::MapRows<dsp::LinearSum>(step); }
Code MulInt8Dsp(Step step) { return dsp::MapRows<dsp::Product>(step); }

Code AddInt16Dsp(Step step) {
  const auto& p = step.params<AddInt16DspParams>();
  const dsp::ExactSum rule = p.rule;
  const int32_t min = p.min;
  const auto* coarse = step.In<int16_t>(p.broadcast.input[p.swapped ? 1 : 0]);
  const auto* fine = step.In<int16_t>(p.broadcast.input[p.swapped ? 0 : 1]);
  auto* const first = step.Out<int16_t>(p.broadcast.output);
  int16_t* const end = first + p.broadcast.count;
  for (int16_t* output = first; output != end; ++output) {
    const int32_t a = *coarse++;
    const int32_t b =
        dsp::RescaleExact(*fine++ * rule.fine_gain, rule.fine_fraction, rule.fine_shift);
    const int32_t sum = dsp::RescaleExact(a * rule.coarse_gain + b * rule.sign,
                                          rule.output.fraction, rule.output.shift_and_zero_point);
    *output = static_cast<int16_t>(Clamp<int32_t>(Max(sum, min), INT16_MIN, INT16_MAX));
  }
  if (p.max < INT16_MAX) {
    for (int16_t* output = first; output != end; ++output) *output = Min(*output, p.max);
  }
  return Code::kOk;
}

}  // namespace sprat
