#include "sprat/kernels/reference/spectrum.h"

namespace sprat {

Code Taper(Step step) {
  const auto& p = step.params<TaperParams>();
  const auto* weights = step.In<int16_t>(p.weights);
  const auto* from = step.In<int16_t>(p.input);
  auto* to = step.Out<int16_t>(p.output);
  for (int32_t row = 0; row < p.rows; ++row) {
    for (int32_t i = 0; i < p.length; ++i) {
      *to++ = static_cast<int16_t>(
          Clamp<int32_t>(*from++ * weights[i] >> p.shift, INT16_MIN, INT16_MAX));
    }
  }
  return Code::kOk;
}

Code AutoScale(Step step) {
  const auto& p = step.params<AutoScaleParams>();
  const auto* from = step.In<int16_t>(p.input);
  auto* to = step.Out<int16_t>(p.output);
  int32_t used_bits = 0;
  for (int32_t i = 0; i < p.count; ++i) used_bits |= from[i] < 0 ? -from[i] : from[i];
  int32_t shift = 0;
  while (used_bits != 0 && used_bits << (shift + 1) <= INT16_MAX) ++shift;
  for (int32_t i = 0; i < p.count; ++i) to[i] = static_cast<int16_t>(from[i] * (1 << shift));
  *step.Out<int32_t>(p.shift) = shift;
  return Code::kOk;
}

Code Energy(Step step) {
  const auto& p = step.params<EnergyParams>();
  const auto* parts = step.In<int16_t>(p.input);
  auto* to = step.Out<uint32_t>(p.output);
  for (int32_t bin = 0; bin < p.bins; ++bin, parts += 2) {
    const uint32_t energy =
        static_cast<uint32_t>(parts[0] * parts[0]) + static_cast<uint32_t>(parts[1] * parts[1]);
    to[bin] = bin >= p.begin && bin < p.end ? energy : 0;
  }
  return Code::kOk;
}

}  // namespace sprat
