#include "sprat/kernels/reference/noise.h"

#include "sprat/kernels/fixed_point.h"

namespace sprat {
namespace {

uint64_t Weigh(uint32_t value, int32_t weight) {
  return uint64_t{value} * static_cast<uint32_t>(weight);
}

// False if the table is too short for this noise.
bool LookUpGain(Span<const int16_t> table, uint32_t noise, int16_t* gain) {
  if (noise <= 2) {
    if (noise < table.size()) *gain = table[noise];
    return noise < table.size();
  }
  const int zeros = __builtin_clz(noise);
  const auto first = static_cast<size_t>(2 + 4 * (30 - zeros));
  if (first + 2 >= table.size()) return false;
  // The place within the octave, with 10 fractional bits. The slope has 5 more.
  const auto place = static_cast<int32_t>(noise << zeros << 1 >> 22);
  const int32_t slope = table[first + 1] * 32 + (table[first + 2] * place >> 5);
  *gain = static_cast<int16_t>(table[first] +
                               (WrappingAdd(WrappingMultiply(slope, place), 1 << 14) >> 15));
  return true;
}

// x^2 / 4 below 2, and x - 1 from there on. The argument has 12 fractional bits, the result 6.
uint32_t SoftThreshold(uint32_t x) { return x < 2 * 4096 ? x * x >> 20 : x / 64 - 64; }

}  // namespace

Code SubtractNoise(Step step) {
  const auto& p = step.params<SubtractNoiseParams>();
  const NoiseSettings& s = p.settings;
  auto* estimates = step.Out<uint32_t>(p.estimates);
  for (int32_t i = 0; i < s.channels; ++i) {
    const uint32_t signal = step.In<uint32_t>(p.input)[i];
    const uint32_t level = signal << s.estimate_bits;
    const Smoothing& weights = s.smoothing[i % 2];
    const auto average = static_cast<uint32_t>(
        (Weigh(level, weights.signal) + Weigh(estimates[i], weights.estimate)) >> s.weight_bits);
    const uint32_t removed = Min(average, level);
    step.Out<uint32_t>(p.noise)[i] = estimates[i] = s.clamps != 0 ? removed : average;
    const auto least = static_cast<uint32_t>(Weigh(signal, s.least_share) >> s.weight_bits);
    step.Out<uint32_t>(p.output)[i] = Max<uint32_t>((level - removed) >> s.estimate_bits, least);
  }
  return Code::kOk;
}

Code NormalizeEnergy(Step step) {
  const auto& p = step.params<NormalizeEnergyParams>();
  const Span<const int16_t> table(step.In<int16_t>(p.gains), static_cast<size_t>(p.gain_count));
  for (int32_t i = 0; i < p.channels; ++i) {
    int16_t gain = 0;
    if (!LookUpGain(table, step.In<uint32_t>(p.noise)[i], &gain)) return Code::kIndexOutOfRange;
    const auto ratio = static_cast<uint32_t>(Weigh(step.In<uint32_t>(p.input)[i], gain) >> p.shift);
    step.Out<uint32_t>(p.output)[i] = SoftThreshold(ratio);
  }
  return Code::kOk;
}

}  // namespace sprat
