#include "sprat/ops/weighted_sum.h"

namespace sprat {
namespace {

// RescaleWide has no rule for a larger one.
constexpr int32_t kMaxWideShift = 14;

SPRAT_COLD bool BindTensors(OpContext& op, const WeightedSum& sum, WeightParams* params) {
  if (sum.bias.present() && sum.bias.elements() != sum.channels) {
    return op.Invalid(sum.bias, SPRAT_TEXT("a bias of {} values for {} output channels"),
                      sum.bias.elements(), sum.channels);
  }
  op.Read(sum.weights, &params->weights);
  op.Read(sum.bias, &params->bias);
  params->bias_bytes = static_cast<uint8_t>(ElementBytes(sum.bias.type));
  return true;
}

// Null on failure. The table has an entry for each of the weights' scales.
template <typename Factor>
SPRAT_COLD Factor* AddFactors(OpContext& op, const WeightedSum& sum, WeightParams* params) {
  if (!ExpectQuantizedWeights(op, sum.weights, sum.channel_axis)) return nullptr;
  const Quantization& quantization = sum.weights.quantization;
  if (quantization.per_channel() &&
      quantization.scales.size() != static_cast<uint32_t>(sum.channels)) {
    op.Invalid(sum.weights, SPRAT_TEXT("{} scales for {} output channels"),
               static_cast<int32_t>(quantization.scales.size()), sum.channels);
    return nullptr;
  }
  params->per_channel = quantization.per_channel() ? 1 : 0;
  return op.AddTable<Factor>(quantization.scales.size(), &params->factors);
}

SPRAT_COLD bool ExpectIntegerBias(OpContext& op, const WeightedSum& sum, bool wide) {
  const DataType type = sum.bias.type;
  if (!sum.bias.present() || (wide && (type == DataType::kInt64 || type == DataType::kInt16))) {
    return true;
  }
  return op.ExpectType(sum.bias, DataType::kInt32);
}

SPRAT_COLD bool BiasScaleIsOdd(const WeightedSum& sum, uint32_t channel) {
  const float expected = sum.input.scale() * sum.weights.quantization.scale(channel);
  const float error = sum.bias.quantization.scale(channel) - expected;
  return !sum.bias.quantization.scales.empty() && expected != 0.0F &&
         !(__builtin_fabsf(error) <= 0.02F * expected);
}

bool FollowsMatrixRule(const WeightedSum& sum) {
  return (sum.rule == ScaleRule::kMatrix || sum.weights.type == DataType::kUint8) &&
         !sum.weights.quantization.per_channel();
}

}  // namespace

SPRAT_COLD Multiplier MultiplierOf(const WeightedSum& sum, int32_t channel) {
  const float scale = sum.weights.quantization.scale(static_cast<uint32_t>(channel));
  // The product of two floats is exact in a double, and a quotient rounded to a double and then to
  // a float is rounded rightly. So single precision needs no arithmetic routines of its own.
  double real = static_cast<double>(sum.input.scale()) * static_cast<double>(scale);
  if (sum.rule == ScaleRule::kSvdf ||
      (FollowsMatrixRule(sum) && sum.weights.type != DataType::kUint8)) {
    real = static_cast<float>(real);
  }
  real /= static_cast<double>(sum.output.scale());
  return QuantizeMultiplier(sum.rule == ScaleRule::kSvdf ? static_cast<float>(real) : real);
}

SPRAT_COLD int32_t WeightZeroPoint(const WeightedSum& sum) {
  return FollowsMatrixRule(sum) ? sum.weights.zero_point() : 0;
}

SPRAT_COLD void NoteWeights(OpContext& op, const WeightedSum& sum) {
  const IntRange range = QuantizedRange(sum.activation, sum.output);
  op.Note("input_offset", -sum.input.zero_point());
  op.Note("filter_offset", -WeightZeroPoint(sum));
  op.Note("output_offset", sum.output.zero_point());
  op.Note("activation_min", range.min);
  op.Note("activation_max", range.max);
  bool warned = false;
  for (uint32_t channel = 0; channel < sum.weights.quantization.scales.size(); ++channel) {
    const Multiplier multiplier = MultiplierOf(sum, static_cast<int32_t>(channel));
    op.Note("multiplier", multiplier.value);
    op.Note("shift", multiplier.shift);
    if (warned || !BiasScaleIsOdd(sum, channel)) continue;
    warned = true;
    op.Warn(sum.bias,
            SPRAT_TEXT("the bias scale of channel {} is not the input's times the filter's; the "
                       "stored values are used as they are"),
            static_cast<int32_t>(channel));
  }
}

SPRAT_COLD bool BindRealWeights(OpContext& op, const WeightedSum& sum, WeightParams* params) {
  if (sum.bias.present() && !op.ExpectType(sum.bias, DataType::kFloat32)) return false;
  if (!BindTensors(op, sum, params)) return false;
  const FloatRange range = RealRange(sum.activation);
  params->min = BitCast<int32_t>(range.min);
  params->max = BitCast<int32_t>(range.max);
  if (sum.weights.type == DataType::kFloat32) return true;

  auto* scales = AddFactors<float>(op, sum, params);
  if (scales == nullptr) return false;
  const Quantization& quantization = sum.weights.quantization;
  for (uint32_t c = 0; c < quantization.scales.size(); ++c) {
    if (quantization.zero_point(c) != 0) {
      return op.Unsupported(SPRAT_TEXT("hybrid weights with a zero point of {}"),
                            quantization.zero_point(c));
    }
    scales[c] = quantization.scales[c];
  }
  return true;
}

SPRAT_COLD bool BindIntegerWeights(OpContext& op, const WeightedSum& sum, WeightParams* params) {
  const bool wide = sum.wide && sum.input.type == DataType::kInt16;
  if (!ExpectIntegerBias(op, sum, wide) || !BindTensors(op, sum, params)) return false;
  auto* multipliers = AddFactors<Multiplier>(op, sum, params);
  if (multipliers == nullptr) return false;

  const auto count = static_cast<int32_t>(sum.weights.quantization.scales.size());
  for (int32_t c = 0; c < count; ++c) {
    multipliers[c] = MultiplierOf(sum, c);
    if (wide && multipliers[c].shift > kMaxWideShift) {
      return op.Unsupported(SPRAT_TEXT("an int16 layer that scales its sums up by 2^{}"),
                            multipliers[c].shift);
    }
  }

  const IntRange range = QuantizedRange(sum.activation, sum.output);
  params->input_zero_point = sum.input.zero_point();
  params->weight_zero_point = WeightZeroPoint(sum);
  params->output_zero_point = sum.output.zero_point();
  params->min = range.min;
  params->max = range.max;
  params->wide = wide ? 1 : 0;
  if (SPRAT_WITH_TEXT) NoteWeights(op, sum);
  return true;
}

}  // namespace sprat
