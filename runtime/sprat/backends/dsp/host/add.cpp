// Looks for one linear function that gives ADD's or SUB's byte for every pair of inputs.
#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "compiler/packing/requantization.h"
#include "sprat/backends/dsp/ops/binary.h"

namespace sprat {
namespace {

using dsp::LinearSum;

constexpr int64_t kLevel = int64_t{1} << LinearSum::kBits;
// Pairs further than this from a rounding boundary do not constrain the search.
constexpr int64_t kMargin = 512;
// Gains are tried this many steps to either side of the real ones.
constexpr int32_t kReach = 24;
constexpr int32_t kGainStep = 2;
constexpr size_t kMostClosePairs = 2048;

struct Sample {
  int32_t a;
  int32_t b;
  int32_t output;
};

std::vector<Sample> AllSamples(const QuantizedAdd& add) {
  std::vector<Sample> samples;
  for (int32_t a = INT8_MIN; a <= INT8_MAX; ++a) {
    for (int32_t b = INT8_MIN; b <= INT8_MAX; ++b) samples.push_back({a, b, add.Apply(a, b)});
  }
  return samples;
}

// The offsets that give the sample's output with these gains.
Bounds Offsets(const LinearSum& sum, const Sample& sample, const ResultStage& stage) {
  const int64_t least = sample.output * kLevel - LinearSum::Term(sum.a_gain, sample.a) -
                        LinearSum::Term(sum.b_gain, sample.b);
  return {sample.output > stage.min ? least : INT32_MIN,
          sample.output < stage.max ? least + kLevel - 1 : INT32_MAX};
}

// The function over the real numbers, if its constants fit.
std::optional<LinearSum> Estimate(const BinaryLayer& layer, const QuantizedAdd& add) {
  const double a = double{layer.a.scale()} / layer.output.scale();
  const double b = add.b_sign * double{layer.b.scale()} / layer.output.scale();
  if (a + std::abs(b) > 3.9) return std::nullopt;
  const double offset = add.output.zero_point + 0.5 - a * add.a.zero_point - b * add.b.zero_point;
  const auto fixed = [](double real) { return static_cast<int32_t>(std::llround(real * kLevel)); };
  return LinearSum{fixed(256 * a), fixed(256 * b), fixed(offset)};
}

std::optional<LinearSum> FindLinearSum(const BinaryLayer& layer, const QuantizedAdd& add) {
  const auto estimate = Estimate(layer, add);
  if (!estimate) return std::nullopt;
  const ResultStage& stage = add.output;
  const Bounds near{estimate->offset - kMargin, estimate->offset + kMargin};
  const std::vector<Sample> samples = AllSamples(add);
  std::vector<Sample> close;
  std::ranges::copy_if(samples, std::back_inserter(close), [&](const Sample& sample) {
    const Bounds offsets = Offsets(*estimate, sample, stage);
    return offsets.min > near.min || offsets.max < near.max;
  });
  if (close.size() > kMostClosePairs) close.resize(kMostClosePairs);

  const auto alternate = [](int32_t i) { return kGainStep * (i % 2 == 0 ? i / 2 : -(i + 1) / 2); };
  constexpr int32_t kChoices = 2 * kReach + 1;
  int full_checks = 8;
  for (int32_t i = 0; i < kChoices * kChoices && full_checks > 0; ++i) {
    LinearSum sum{estimate->a_gain + alternate(i / kChoices),
                  estimate->b_gain + alternate(i % kChoices)};
    Bounds allowed{estimate->offset - kMargin / 2, estimate->offset + kMargin / 2};
    for (const Sample& sample : close) {
      const Bounds offsets = Offsets(sum, sample, stage);
      allowed = {std::max(allowed.min, offsets.min), std::min(allowed.max, offsets.max)};
      if (allowed.min > allowed.max) break;
    }
    if (allowed.min > allowed.max) continue;
    sum.offset = static_cast<int32_t>((allowed.min + allowed.max) / 2);
    const auto agrees = [&](const Sample& sample) {
      return Clamp(sum.Apply(sample.a, sample.b), stage.min, stage.max) == sample.output;
    };
    if (std::ranges::all_of(samples, agrees)) return sum;
    --full_checks;
  }
  return std::nullopt;
}

}  // namespace

bool PrepareAddInt8DspLinear(OpContext& op) {
  BinaryLayer layer;
  if (!dsp::AnalyzeSum(op, &layer)) return false;
  const auto linear = FindLinearSum(layer, DeriveAdd(op, layer));
  return linear ? dsp::AddSymmetricStep(op, SPRAT_KERNEL(AddInt8DspLinear), layer, *linear)
                : op.Decline();
}

}  // namespace sprat
