// A clamp becomes the fused activation of the layer before it. For integers, the operator is run on
// every value, and is fused only if each result is what the layer would give.
#include <algorithm>
#include <optional>

#include "compiler/passes/passes.h"
#include "compiler/passes/probe.h"

namespace sprat {
namespace {

constexpr char kField[] = "fused_activation_function";
constexpr Activation kClamps[] = {Activation::kNone, Activation::kRelu, Activation::kRelu6,
                                  Activation::kReluN1To1};
constexpr Op kLayers[] = {
    Op::kConv2d, Op::kDepthwiseConv2d, Op::kFullyConnected, Op::kTransposeConv, Op::kAdd, Op::kSub,
    Op::kMul,    Op::kAveragePool2d,   Op::kMaxPool2d};

std::optional<Activation> ActivationOf(Op op) {
  if (op == Op::kRelu) return Activation::kRelu;
  if (op == Op::kRelu6) return Activation::kRelu6;
  if (op == Op::kReluN1To1) return Activation::kReluN1To1;
  return std::nullopt;
}

bool MayBeClamp(const Editor& editor, const GraphOperator& op) {
  if (op.code == Op::kMinimum || op.code == Op::kMaximum) {
    return editor.IsPlainConstant(op.input(1)) && editor.Input(op, 1).elements() == 1 &&
           editor.Input(op).shape == editor.Output(op).shape;
  }
  return ActivationOf(op.code) || op.code == Op::kRelu0To1 || op.code == Op::kQuantize;
}

std::optional<Activation> CombineReal(Activation first, const GraphOperator& clamp) {
  const std::optional<Activation> second = ActivationOf(clamp.code);
  if (!second) return std::nullopt;
  const float low = std::max(RealRange(first).min, RealRange(*second).min);
  const float high = std::min(RealRange(first).max, RealRange(*second).max);
  for (const Activation candidate : kClamps) {
    if (RealRange(candidate).min == low && RealRange(candidate).max == high) return candidate;
  }
  return std::nullopt;
}

std::optional<Activation> CombineQuantized(const Editor& editor, Activation first,
                                           const GraphOperator& clamp) {
  const GraphTensor& tensor = editor.Input(clamp);
  if ((tensor.type != DataType::kInt8 && tensor.type != DataType::kInt16) ||
      !(tensor.quantization.scale() > 0)) {
    return std::nullopt;
  }
  const IntRange all = RangeOf(tensor.type);
  const IntRange before = ClampOf(first, tensor);
  std::vector<int64_t> values;
  for (int32_t value = all.min; value <= all.max; ++value) {
    values.push_back(Clamp(value, before.min, before.max));
  }

  Subgraph probe = Isolate(editor.subgraph(), clamp);
  probe.tensors[probe.inputs[0]].shape = {static_cast<int32_t>(values.size())};
  const auto outputs = Evaluate(probe, {PackIntegers(tensor.type, values)});
  if (!outputs) return std::nullopt;
  const std::vector<int64_t> results = UnpackIntegers(tensor.type, outputs->front());
  for (const Activation candidate : kClamps) {
    const IntRange after = ClampOf(candidate, tensor);
    for (int32_t value = all.min; value <= all.max; ++value) {
      values[value - all.min] = Clamp(value, after.min, after.max);
    }
    if (values == results) return candidate;
  }
  return std::nullopt;
}

}  // namespace

int64_t FuseActivations(Editor& editor, const PassInputs& /*inputs*/) {
  int64_t fused = 0;
  for (GraphOperator& clamp : editor.operators()) {
    if (!editor.IsPure(clamp) || !MayBeClamp(editor, clamp)) continue;
    GraphOperator* layer = editor.PrivateProducer(clamp.inputs[0]);
    if (layer == nullptr || std::ranges::count(kLayers, layer->code) == 0 ||
        layer->options.layout() != FindOptionsLayout(layer->code) ||
        !editor.SameEncoding(clamp.inputs[0], clamp.outputs[0])) {
      continue;
    }
    const auto first = static_cast<Activation>(layer->options.GetInt(kField));
    const std::optional<Activation> both = editor.Input(clamp).type == DataType::kFloat32
                                               ? CombineReal(first, clamp)
                                               : CombineQuantized(editor, first, clamp);
    if (!both) continue;
    layer->options.Set(kField, static_cast<int64_t>(*both));
    editor.Redirect(*layer, clamp.outputs[0]);
    Editor::MergeInto(*layer, clamp);
    ++fused;
  }
  return fused;
}

}  // namespace sprat
