#include "sprat/kernels/scalar/dense.h"

namespace sprat {
namespace scalar {
namespace {

constexpr int kRows = 4;

// Adds the products of the inputs with `kCount` rows of weights to `sums`.
template <int kCount>
SPRAT_NOINLINE void AddRows(const ScalarDenseParams& p, const int8_t* input, const int8_t* weights,
                            int32_t* sums) {
  const int32_t depth = p.depth;
  const int32_t zero_point = p.input_zero_point;
  int32_t running[kCount];
#pragma GCC unroll 4
  for (int row = 0; row < kCount; ++row) running[row] = sums[row];
  const int8_t* const end = input + depth;
  do {
    // After a ReLU, about half the inputs are zero.
    if (const int32_t value = *input++ - zero_point; value != 0) {
#pragma GCC unroll 4
      for (int row = 0; row < kCount; ++row) {
        running[row] = WrappingAdd(running[row], value * weights[row * depth]);
      }
    }
    ++weights;
  } while (input != end);
#pragma GCC unroll 4
  for (int row = 0; row < kCount; ++row) sums[row] = running[row];
}

}  // namespace
}  // namespace scalar

Code ScalarDense(Step step) {
  using scalar::kRows;
  const auto& p = step.params<ScalarDenseParams>();
  const auto* input = step.In<int8_t>(p.input);
  const auto* bias = step.OptionalIn<int32_t>(p.bias);
  const auto* multipliers = step.In<Multiplier>(p.layer.multipliers);
  for (int32_t first = 0; first < p.channels;) {
    const int32_t count = p.channels - first >= kRows ? kRows : 1;
    int32_t sums[kRows];
    for (int32_t i = 0; i < count; ++i) sums[i] = bias != nullptr ? bias[first + i] : 0;
    const auto add_rows = count == kRows ? scalar::AddRows<kRows> : scalar::AddRows<1>;
    add_rows(p, input, step.In<int8_t>(p.filter) + first * p.depth, sums);
    scalar::RequantizeChannels(sums, count, multipliers + first * p.layer.multiplier_stride,
                               p.layer, step.Out<int8_t>(p.output) + first);
    first += count;
  }
  return Code::kOk;
}

}  // namespace sprat
