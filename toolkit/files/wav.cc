#include "toolkit/files/wav.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "compiler/error.h"
#include "toolkit/data/convert.h"
#include "toolkit/files/wav_decoder.h"
#include "toolkit/text/names.h"

namespace sprat {
namespace {

constexpr uint32_t kUsualRate = 16000;
// A quantized input whose range reaches further than this is not for samples of -1 to 1.
constexpr double kMostHeadroom = 4;

// Most models of sound take features, and would give a confident answer to samples.
void ExpectSampleInput(const PortInfo& port, const InputOptions& options) {
  if (port.hints.is_only_input && !(options.mean.empty() && options.deviation.empty())) {
    throw Error("--mean and --std apply to images, not to sound");
  }
  if (port.hints.takes_samples || options.sample_rate) return;
  throw Error(
      fmt::format("nothing shows that the input ({}) takes samples of sound; if it does, give its "
                  "rate with --sample-rate, and if it takes features such as a spectrogram, "
                  "compute those first",
                  Describe(port)));
}

uint32_t ModelRate(const Sound& sound, const PortInfo& port, const InputOptions& options) {
  if (options.sample_rate) return *options.sample_rate;
  if (port.hints.sample_rate != 0) return port.hints.sample_rate;
  if (sound.rate == kUsualRate) return kUsualRate;
  throw Error(
      fmt::format("it is sampled at {} Hz, not the usual {}, and the model does not say its own "
                  "rate; give that with --sample-rate",
                  sound.rate, kUsualRate));
}

void MatchChannels(Sound& sound, const PortInfo& port, Warnings& warnings) {
  const Dims axes = Squeezed(port.shape);
  if (Product(axes) <= 0 || axes.size() > 2 || (axes.size() == 2 && axes[1] != sound.channels)) {
    throw Error(
        fmt::format("input '{}' of shape {} takes no samples of {}-channel sound; if it "
                    "takes features such as a spectrogram, compute those first",
                    Printable(port.name), ToString(port.shape), sound.channels));
  }
  if (axes.size() == 2 || sound.channels == 1) return;
  warnings.push_back(fmt::format("its {} channels are averaged into one", sound.channels));
  std::vector<double> mono;
  for (auto at = sound.samples.begin(); at != sound.samples.end(); at += sound.channels) {
    mono.push_back(std::accumulate(at, at + sound.channels, 0.0) /
                   static_cast<double>(sound.channels));
  }
  sound = {sound.rate, 1, std::move(mono)};
}

ValueRange FullScale(const PortInfo& port) {
  if (port.type == DataType::kFloat32 || port.type == DataType::kFloat64) return {-1, 1};
  if (IsScaled(port)) {
    const ValueRange real = RealRange(port);
    if (real.low < 0 && real.high > 0 && real.high - real.low <= 2 * kMostHeadroom) return {-1, 1};
  } else if (port.type == DataType::kInt16) {
    return {-32768, 32768};
  }
  throw Error(
      fmt::format("the input ({}) is not for samples of -1 to 1; if it takes features "
                  "such as a spectrogram, compute those first, or else give --range",
                  Describe(port)));
}

void Scale(Sound& sound, ValueRange range, const PortInfo& port) {
  const bool whole =
      !IsScaled(port) && port.type != DataType::kFloat32 && port.type != DataType::kFloat64;
  const IntRange limits = RangeOf(port.type);
  for (double& sample : sound.samples) {
    sample = (range.low + range.high) / 2 + sample * (range.high - range.low) / 2;
    if (whole) sample = std::clamp<double>(std::round(sample), limits.min, limits.max);
  }
}

// Pads a recording that is shorter than one frame, and returns the number of frames.
int64_t CountFrames(Sound& sound, int64_t frame, int64_t hop, Warnings& warnings) {
  if (hop == 0) throw Error("--hop must be at least 1");
  const int64_t length = std::max(sound.length(), frame);
  const int64_t frames = (length - frame) / hop + 1;
  if (frames > kMaxSamples / sound.channels / frame) {
    throw Error(fmt::format("its frames would hold more than {} samples", kMaxSamples));
  }
  if (sound.length() < frame) {
    warnings.push_back(fmt::format("its {} samples are padded with silence to a frame of {}",
                                   sound.length(), frame));
    sound.samples.resize(frame * sound.channels);
  } else if (const int64_t left = (length - frame) % hop; left > 0) {
    warnings.push_back(
        fmt::format("its last {} samples fill no frame of {} and are left out", left, frame));
  }
  return frames;
}

}  // namespace

bool IsWav(std::string_view contents) {
  return contents.size() >= 12 && contents.substr(8, 4) == "WAVE" && contents.starts_with('R');
}

Array ParseWav(std::string_view contents, const PortInfo& port, const InputOptions& options,
               Warnings& warnings) {
  ExpectSampleInput(port, options);
  Sound sound = DecodeWav(contents);
  MatchChannels(sound, port, warnings);
  const uint32_t rate = ModelRate(sound, port, options);
  sound = Resampled(std::move(sound), rate);
  const int64_t frame = Product(port.shape) / sound.channels;
  const int64_t hop = options.hop ? *options.hop : frame;
  const int64_t frames = CountFrames(sound, frame, hop, warnings);
  Scale(sound, options.range ? *options.range : FullScale(port), port);

  const Array samples = FromReal(ArrayOf(sound.samples), port, warnings);
  const int64_t width = ElementBytes(port.type) * sound.channels;
  Array result{port.type, ShapeFor(frames * Product(port.shape), port)};
  for (int64_t i = 0; i < frames; ++i) {
    result.data.append(samples.data, i * hop * width, frame * width);
  }
  return result;
}

}  // namespace sprat
