// SignalWindow, SignalFftAutoScale and SignalEnergy.
#include "sprat/kernels/reference/spectrum.h"
#include "sprat/ops/signal/options.h"

namespace sprat {

SPRAT_COLD bool PrepareSignalWindow(OpContext& op) {
  constexpr DataType kTypes[] = {DataType::kInt16, DataType::kInt16};
  const Tensor input = op.Input(0);
  const Tensor weights = op.Input(1);
  Tensor output = op.Output();
  int32_t shift = 0;
  if (!ExpectSignature(op, kTypes, {kTypes, 1}) ||
      !ReadOption(op, SPRAT_OPTION("shift", 0, 31), &shift) || !op.SetShape(&output, input.shape)) {
    return false;
  }
  const int32_t length = weights.elements();
  if (length == 0 || input.elements() % length != 0) {
    return op.Invalid(weights, SPRAT_TEXT("a window of {} does not divide {} samples"), length,
                      input.elements());
  }
  auto* params = op.AddStep<TaperParams>(SPRAT_KERNEL(Taper));
  if (params == nullptr) return false;
  params->rows = input.elements() / length;
  params->length = length;
  params->shift = shift;
  op.Read(input, &params->input, kInPlace);
  op.Read(weights, &params->weights);
  op.Write(output, &params->output);
  return true;
}

SPRAT_COLD bool PrepareFftAutoScale(OpContext& op) {
  constexpr DataType kTypes[] = {DataType::kInt16, DataType::kInt32};
  const Tensor input = op.Input(0);
  Tensor output = op.Output(0);
  Tensor shift = op.Output(1);
  if (!ExpectSignature(op, {kTypes, 1}, kTypes) || !op.SetShape(&output, input.shape) ||
      !op.SetShape(&shift, Shape{})) {
    return false;
  }
  auto* params = op.AddStep<AutoScaleParams>(SPRAT_KERNEL(AutoScale));
  if (params == nullptr) return false;
  params->count = input.elements();
  op.Read(input, &params->input);
  op.Write(output, &params->output);
  op.Write(shift, &params->shift);
  return true;
}

SPRAT_COLD bool PrepareSignalEnergy(OpContext& op) {
  constexpr DataType kInputs[] = {DataType::kInt16};
  constexpr DataType kOutputs[] = {DataType::kUint32};
  const Tensor input = op.Input(0);
  const int32_t bins = input.elements() / 2;
  Tensor output = op.Output();
  int32_t begin = 0;
  int32_t end = 0;
  if (!ExpectSignature(op, kInputs, kOutputs) || !op.ExpectRank(input, 1) ||
      !ReadOption(op, SPRAT_OPTION("start_index", 0, bins), &begin) ||
      !ReadOption(op, SPRAT_OPTION("end_index", begin, bins), &end) ||
      !SetRowLength(op, input, bins, &output)) {
    return false;
  }
  auto* params = op.AddStep<EnergyParams>(SPRAT_KERNEL(Energy));
  if (params == nullptr) return false;
  params->bins = bins;
  params->begin = begin;
  params->end = end;
  op.Read(input, &params->input);
  op.Write(output, &params->output);
  return true;
}

}  // namespace sprat
