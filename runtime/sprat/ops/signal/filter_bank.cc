// SignalFilterBank, and the operators that work on its channels.
#include "sprat/kernels/reference/filter_bank.h"
#include "sprat/kernels/reference/noise.h"
#include "sprat/ops/signal/options.h"

namespace sprat {
namespace {

constexpr DataType kInt16 = DataType::kInt16;
constexpr DataType kUint32 = DataType::kUint32;
constexpr DataType kUint64 = DataType::kUint64;

// Adds a step from the first input's channels to as many in the first output.
template <typename Params>
SPRAT_COLD Params* AddChannelStep(OpContext& op, Kernel kernel) {
  const Tensor input = op.Input(0);
  Tensor output = op.Output();
  auto* params = op.SetShape(&output, input.shape) ? op.AddStep<Params>(kernel) : nullptr;
  if (params == nullptr) return nullptr;
  op.Read(input, &params->input);
  op.Write(output, &params->output);
  return params;
}

SPRAT_COLD bool ReadNoiseSettings(OpContext& op, NoiseSettings* s) {
  s->clamps = CustomOptions(op)["clamping"].AsBool() ? 1 : 0;
  return ReadOption(op, SPRAT_OPTION("smoothing", 0, INT32_MAX), &s->smoothing[0].signal) &&
         ReadOption(op, SPRAT_OPTION("one_minus_smoothing", 0, INT32_MAX),
                    &s->smoothing[0].estimate) &&
         ReadOption(op, SPRAT_OPTION("alternate_smoothing", 0, INT32_MAX),
                    &s->smoothing[1].signal) &&
         ReadOption(op, SPRAT_OPTION("alternate_one_minus_smoothing", 0, INT32_MAX),
                    &s->smoothing[1].estimate) &&
         ReadOption(op, SPRAT_OPTION("min_signal_remaining", 0, INT32_MAX), &s->least_share) &&
         ReadOption(op, SPRAT_OPTION("spectral_subtraction_bits", 0, 63), &s->weight_bits) &&
         ReadOption(op, SPRAT_OPTION("smoothing_bits", 0, 31), &s->estimate_bits) &&
         ReadOption(op, SPRAT_OPTION("num_channels", 1, kMaxSamples), &s->channels);
}

}  // namespace

SPRAT_COLD bool PrepareFilterBank(OpContext& op) {
  constexpr DataType kInputs[] = {kUint32, kInt16, kInt16, kInt16, kInt16, kInt16};
  Tensor output = op.Output();
  int32_t channels = 0;
  if (!ExpectSignature(op, kInputs, {&kUint64, 1}) || !op.ExpectRank(op.Input(0), 1) ||
      !ReadOption(op, SPRAT_OPTION("num_channels", 1, kMaxSamples), &channels) ||
      !op.SetShape(&output, Shape{1, {channels}})) {
    return false;
  }
  auto* params = op.AddStep<FilterBankParams>(SPRAT_KERNEL(FilterBank));
  if (params == nullptr) return false;
  params->bins = op.Input(0).elements();
  params->weights = Min(op.Input(1).elements(), op.Input(2).elements());
  params->channels = channels;
  constexpr int kFirstBandTable = 3;
  Ref* const slots[] = {&params->input,     &params->falling_weights, &params->rising_weights,
                        &params->band_bins, &params->band_weights,    &params->band_widths};
  for (int i = 0; i < op.input_count(); ++i) {
    const Tensor input = op.Input(i);
    if (i >= kFirstBandTable && input.elements() <= channels) {
      return ExpectElements(op, input, channels + 1);
    }
    op.Read(input, slots[i]);
  }
  op.Write(output, &params->output);
  return true;
}

SPRAT_COLD bool PrepareFilterBankSquareRoot(OpContext& op) {
  constexpr DataType kInputs[] = {kUint64, DataType::kInt32};
  if (!ExpectSignature(op, kInputs, {&kUint32, 1}) || !ExpectElements(op, op.Input(1), 1)) {
    return false;
  }
  auto* params = AddChannelStep<ChannelRootParams>(op, SPRAT_KERNEL(ChannelRoot));
  if (params == nullptr) return false;
  params->channels = op.Input(0).elements();
  op.Read(op.Input(1), &params->shift);
  return true;
}

SPRAT_COLD bool PrepareFilterBankLog(OpContext& op) {
  if (!ExpectSignature(op, {&kUint32, 1}, {&kInt16, 1})) return false;
  auto* params = AddChannelStep<ChannelLogParams>(op, SPRAT_KERNEL(ChannelLog));
  if (params == nullptr) return false;
  params->channels = op.Input(0).elements();
  return ReadOption(op, SPRAT_OPTION("input_correction_bits", 0, 31), &params->input_shift) &&
         ReadOption(op, SPRAT_OPTION("output_scale", 0, INT32_MAX), &params->output_scale);
}

SPRAT_COLD bool PrepareFilterBankSpectralSubtraction(OpContext& op) {
  constexpr DataType kOutputs[] = {kUint32, kUint32};
  const Tensor input = op.Input(0);
  Tensor noise = op.Output(1);
  NoiseSettings settings{};
  if (!ExpectSignature(op, {&kUint32, 1}, kOutputs) || !ReadNoiseSettings(op, &settings) ||
      !ExpectElements(op, input, settings.channels) || !op.SetShape(&noise, input.shape)) {
    return false;
  }
  auto* params = AddChannelStep<SubtractNoiseParams>(op, SPRAT_KERNEL(SubtractNoise));
  if (params == nullptr) return false;
  params->settings = settings;
  op.Write(noise, &params->noise);
  op.AddState(input.bytes(), &params->estimates);
  return true;
}

SPRAT_COLD bool PreparePcan(OpContext& op) {
  constexpr DataType kInputs[] = {kUint32, kUint32, kInt16};
  const int32_t channels = op.Input(0).elements();
  if (!ExpectSignature(op, kInputs, {&kUint32, 1}) || !ExpectElements(op, op.Input(1), channels)) {
    return false;
  }
  auto* params = AddChannelStep<NormalizeEnergyParams>(op, SPRAT_KERNEL(NormalizeEnergy));
  if (params == nullptr) return false;
  params->channels = channels;
  params->gain_count = op.Input(2).elements();
  op.Read(op.Input(1), &params->noise);
  op.Read(op.Input(2), &params->gains);
  return ReadOption(op, SPRAT_OPTION("snr_shift", 0, 63), &params->shift);
}

}  // namespace sprat
