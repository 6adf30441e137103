#include "toolkit/data/sound.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "compiler/error.h"

namespace sprat {
namespace {

constexpr double kMostRatio = 256;
// With these, the filter falls from 90% to 100% of half the rate, by more than 90 dB.
constexpr double kCutoff = 0.95;
constexpr int kZeroCrossings = 80;
constexpr int kStepsPerCrossing = 1024;

// One side of a sinc under a Blackman-Harris window, with a 0 after its end.
std::vector<double> LowPass() {
  std::vector<double> taps(kZeroCrossings * kStepsPerCrossing + 2);
  taps[0] = 1;
  for (size_t i = 1; i + 1 < taps.size(); ++i) {
    const double x = std::numbers::pi * static_cast<double>(i) / kStepsPerCrossing;
    const double w = x / kZeroCrossings;
    taps[i] =
        std::sin(x) / x *
        (0.35875 + 0.48829 * std::cos(w) + 0.14128 * std::cos(2 * w) + 0.01168 * std::cos(3 * w));
  }
  return taps;
}

}  // namespace

Sound Resampled(Sound sound, uint32_t rate) {
  if (sound.rate == rate) return sound;
  const double ratio = static_cast<double>(rate) / sound.rate;
  if (ratio > kMostRatio || ratio < 1 / kMostRatio) {
    throw Error(fmt::format("{} Hz is too far from {} to be resampled", sound.rate, rate));
  }
  const int64_t channels = sound.channels;
  const int64_t length =
      std::max<int64_t>(std::llround(static_cast<double>(sound.length()) * ratio), 1);
  if (length > kMaxSamples / channels) {
    throw Error(fmt::format("at {} Hz it would have more than {} samples", rate, kMaxSamples));
  }
  static const std::vector<double> kTaps = LowPass();
  const double gain = kCutoff * std::min(ratio, 1.0);  // Also the crossings for each sample read.
  Sound result{rate, channels, std::vector<double>(length * channels)};
  for (int64_t to = 0; to < length; ++to) {
    const double centre = static_cast<double>(to) / ratio;
    const auto first =
        static_cast<int64_t>(std::max(std::ceil(centre - kZeroCrossings / gain), 0.0));
    const int64_t last =
        std::min(static_cast<int64_t>(centre + kZeroCrossings / gain), sound.length() - 1);
    for (int64_t from = first; from <= last; ++from) {
      const double place = std::abs(static_cast<double>(from) - centre) * gain * kStepsPerCrossing;
      const auto step = static_cast<size_t>(place);
      const double weight = gain * (kTaps[step] + (kTaps[step + 1] - kTaps[step]) *
                                                      (place - static_cast<double>(step)));
      for (int64_t c = 0; c < channels; ++c) {
        result.samples[to * channels + c] += weight * sound.samples[from * channels + c];
      }
    }
  }
  return result;
}

}  // namespace sprat
