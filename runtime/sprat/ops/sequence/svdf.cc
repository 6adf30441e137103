#include "sprat/ops/sequence/svdf.h"

#include "sprat/kernels/reference/svdf.h"
#include "sprat/kernels/reference/unary_float.h"
#include "sprat/ops/sequence/tensors.h"

namespace sprat {
namespace {

enum SvdfInput { kInput, kFeatureWeights, kTimeWeights, kBias, kState, kInputCount };
enum SvdfField { kRank, kActivation };

SPRAT_COLD bool ReadSizes(OpContext& op, const Tensor& input, const Tensor& feature,
                          const Tensor& time, SvdfParams* p) {
  if (!op.ExpectRank(input, 2) || !op.ExpectRank(time, 2)) return false;
  const int32_t filters = time.shape[0];
  p->batches = input.shape[0];
  p->inputs = input.shape[1];
  p->memory = time.shape[1];
  p->rank = op.options().Get<int32_t>(kRank);
  if (time.elements() == 0) return op.Invalid(time, SPRAT_TEXT("the time weights are empty"));
  if (p->rank < 1 || filters % p->rank != 0) {
    return op.Invalid(SPRAT_TEXT("a rank of {} does not divide {} filters"), p->rank, filters);
  }
  p->units = filters / p->rank;
  return ExpectMatrix(op, feature, filters, p->inputs);
}

// An activation that is no clamp takes a step of its own.
SPRAT_COLD bool ApplyCurve(OpContext& op, Activation activation, const Tensor& output) {
  auto* p = op.AddStep<UnaryParams>(activation == Activation::kTanh ? SPRAT_KERNEL(TanhFloat)
                                                                    : SPRAT_KERNEL(SignBitFloat));
  if (p == nullptr) return false;
  op.Read(output, &p->input);
  op.Write(output, &p->output);
  p->count = output.elements();
  return true;
}

}  // namespace

SPRAT_COLD bool AddSvdf(OpContext& op, const LayerForm& form) {
  if (!op.ExpectCounts(kTimeWeights + 1, kInputCount)) return false;
  const Tensor input = op.Input(kInput);
  const Tensor feature = op.Input(kFeatureWeights);
  const Tensor time = op.Input(kTimeWeights);
  Tensor output = op.Output();
  const bool real = form.activations == DataType::kFloat32;
  if (input.type != form.activations || output.type != form.activations ||
      feature.type != (real ? form.weights : DataType::kInt8) || time.type != form.weights) {
    return op.Decline();
  }
  auto* p = op.AddStep<SvdfParams>(form.kernel);
  if (p == nullptr || !ReadSizes(op, input, feature, time, p)) return false;
  const Tensor state = op.Input(kState);
  if (!ExpectState(op, state, real ? DataType::kFloat32 : form.weights,
                   int64_t{p->batches} * time.elements()) ||
      !ExpectActivation(op, input) || !ExpectActivation(op, output) ||
      !op.SetShape(&output, Shape{2, {p->batches, p->units}})) {
    return false;
  }
  op.Read(input, &p->input);
  op.Write(output, &p->output);
  op.Update(state, &p->state);
  op.AddScratch(uint64_t{ElementBytes(state.type)} * static_cast<uint32_t>(time.shape[0]),
                &p->scratch);

  const float state_scale = state.scale();
  const Tensor features = SymmetricTensor(state.type, &state_scale);
  const Tensor no_bias;
  const Tensor bias = op.Input(kBias);
  WeightedSum to_features{input, feature, no_bias, features, time.shape[0]};
  WeightedSum to_output{state, time, bias, output, p->units};
  to_features.rule = to_output.rule = ScaleRule::kSvdf;
  to_output.wide = false;
  // A quantized layer ignores the option: the converter puts the clamp into the output's range.
  const auto activation = op.options().Get<Activation>(kActivation);
  const bool curved =
      real && (activation == Activation::kTanh || activation == Activation::kSignBit);
  if (real && !curved && !ReadActivation(op, kActivation, &to_output.activation)) return false;
  return form.bind(op, to_features, &p->feature) && form.bind(op, to_output, &p->time) &&
         (!curved || ApplyCurve(op, activation, output));
}

SPRAT_COLD bool PrepareSvdfFloat(OpContext& op) {
  return AddSvdf(op, FormOf(DataType::kFloat32, DataType::kFloat32, SPRAT_KERNEL(SvdfFloat)));
}

SPRAT_COLD bool PrepareSvdfHybrid(OpContext& op) {
  return AddSvdf(op, FormOf(DataType::kFloat32, DataType::kInt8, SPRAT_KERNEL(SvdfHybrid)));
}

SPRAT_COLD bool PrepareSvdfInt8(OpContext& op) {
  return AddSvdf(op, FormOf(DataType::kInt8, DataType::kInt8, SPRAT_KERNEL(SvdfInt8)));
}

SPRAT_COLD bool PrepareSvdfInt8State16(OpContext& op) {
  return AddSvdf(op, FormOf(DataType::kInt8, DataType::kInt16, SPRAT_KERNEL(SvdfInt8State16)));
}

}  // namespace sprat
