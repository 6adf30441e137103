#include "sprat/backends/dsp/kernels/float_binary.h"

#include "sprat/kernels/reference/binary_float.h"
#include "sprat/math/rounding.h"

namespace sprat {
namespace dsp {
namespace {

SPRAT_NOINLINE void ClampFloats(float* values, const float* end, float min, float max) {
  for (; values != end; ++values) *values = Clamp(*values, min, max);
}

// Without an activation, the clamp changes infinities alone. A sum of the results shows those.
template <typename Function>
SPRAT_INLINE Code MapFloats(Step step, Function function) {
  const auto& p = step.params<BinaryFloatParams>();
  const Broadcast& broadcast = p.broadcast;
  const int32_t a_step = broadcast.moves[0];
  const int32_t b_step = broadcast.moves[1];
  const int32_t in_fours = (a_step & b_step) != 0 ? broadcast.count & ~3 : 0;
  auto* output = step.Out<float>(broadcast.output);
  float total = 0;
  AxisWalk rows(step.trailing<WalkAxis, BinaryFloatParams>(), broadcast.outer_rank);
  do {
    const float* a = step.In<float>(broadcast.input[0]) + rows.offset(0);
    const float* b = step.In<float>(broadcast.input[1]) + rows.offset(1);
    const float* const end = output + broadcast.count;
    for (const float* const last = output + in_fours; output != last; output += 4, a += 4, b += 4) {
      const float results[] = {function(a[0], b[0]), function(a[1], b[1]), function(a[2], b[2]),
                               function(a[3], b[3])};
      total += (results[0] + results[1]) + (results[2] + results[3]);
      output[0] = results[0], output[1] = results[1], output[2] = results[2],
      output[3] = results[3];
    }
    for (; output != end; a += a_step, b += b_step) total += * output++ = function(*a, *b);
  } while (rows.Next());
  if (!IsFinite(total) || p.min > -kLargestFloat || p.max < kLargestFloat) {
    ClampFloats(step.Out<float>(broadcast.output), output, p.min, p.max);
  }
  return Code::kOk;
}

}  // namespace
}  // namespace dsp

Code AddFloatDsp(Step step) {
  return dsp::MapFloats(step, [](float a, float b) { return a + b; });
}

Code MulFloatDsp(Step step) {
  return dsp::MapFloats(step, [](float a, float b) { return a * b; });
}

}  // namespace sprat
