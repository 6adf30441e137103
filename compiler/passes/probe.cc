#include "compiler/passes/probe.h"

#include <algorithm>

#include "compiler/error.h"
#include "compiler/host_interpreter.h"
#include "sprat/observer.h"
#include "sprat/operators.h"
#include "sprat/ops/conv_layer.h"
#include "sprat/ops/window_geometry.h"

namespace sprat {
namespace {

// Ample for the loader's records of one operator's tensors.
constexpr size_t kRecordBytes = 4096;

HostOptions ProbeOptions() {
  HostOptions options{.resolver = &kReferenceOperators};
  options.load.compiler_extensions = true;
  return options;
}

class FactCollector final : public Observer {
 public:
  void OnOperatorBegin(OpContext& op) override {
    ConvLayer layer;
    if (!AnalyzeConv(op, op.Input(0).type, op.Input(1).type, &layer)) return;
    facts_ = {.window = layer.window,
              .range = QuantizedRange(layer.activation, layer.output),
              .has_padding = HasPadding(layer.window)};
    for (int32_t channel = 0; channel < layer.window.output_c; ++channel) {
      facts_->multipliers.push_back(ChannelMultiplier(layer, channel));
    }
  }

  const std::optional<LayerFacts>& facts() const { return facts_; }

 private:
  std::optional<LayerFacts> facts_;
};

}  // namespace

Subgraph Isolate(const Subgraph& subgraph, const GraphOperator& op) {
  Subgraph isolated;
  GraphOperator& copy = isolated.operators.emplace_back(op);
  for (int32_t& input : copy.inputs) {
    if (input < 0) continue;
    input = isolated.AddTensor(subgraph.tensors[input]);
    if (!isolated.tensors[input].constant()) isolated.inputs.push_back(input);
  }
  for (int32_t& output : copy.outputs) output = isolated.AddTensor(subgraph.tensors[output]);
  copy.intermediates.clear();
  isolated.outputs = copy.outputs;
  return isolated;
}

std::optional<std::vector<Blob>> Evaluate(const Subgraph& isolated,
                                          const std::vector<Blob>& inputs) {
  const std::vector<uint8_t> model = WriteGraph({.subgraphs = {isolated}});
  try {
    HostInterpreter interpreter(AsBytes(model), ProbeOptions());
    for (int i = 0; i < interpreter->input_count(); ++i) {
      const Port port = interpreter->input(i);
      if (inputs[i].size() != port.bytes) return std::nullopt;
      std::ranges::copy(inputs[i].bytes(), port.As<uint8_t>());
    }
    Check(interpreter->Invoke());
    std::vector<Blob> outputs;
    for (int i = 0; i < interpreter->output_count(); ++i) {
      const Port port = interpreter->output(i);
      outputs.emplace_back(Bytes(port.As<uint8_t>(), port.bytes));
    }
    return outputs;
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::optional<LayerFacts> DescribeLayer(const Subgraph& isolated) {
  const std::vector<uint8_t> model = WriteGraph({.subgraphs = {isolated}});
  FactCollector observer;
  LoadOptions options = ProbeOptions().load;
  options.observer = &observer;
  // The observer has its answer before memory is planned, so the load need not succeed.
  const AlignedBytes arena(kRecordBytes);
  static_cast<void>(Interpreter().Load(AsBytes(model), kReferenceOperators, arena.span(), options));
  return observer.facts();
}

IntRange ClampOf(Activation activation, const GraphTensor& output) {
  const float scale = output.quantization.scale();
  const int64_t zero_point = output.quantization.zero_point();
  Tensor view;
  view.type = output.type;
  view.quantization = {{&scale, 1}, {&zero_point, 1}};
  return QuantizedRange(activation, view);
}

}  // namespace sprat
