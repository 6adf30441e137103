#include "compiler/kernel_runner.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/error.h"

namespace sprat {
namespace {

std::vector<uint8_t> OneOperatorModel(const Registration& registration, const KernelCase& tensors,
                                      std::vector<int>& ports) {
  Graph graph;
  Subgraph& subgraph = graph.subgraphs.emplace_back();
  GraphOperator op = {
      .code = registration.code,
      .options = tensors.builtin_options,
      .version = tensors.version,
      .custom_name = registration.custom_name != nullptr ? registration.custom_name : "",
      .custom_options = tensors.custom_options};
  for (const std::optional<GraphTensor>& input : tensors.inputs) {
    op.inputs.push_back(input ? subgraph.AddTensor(*input) : -1);
    const bool fed = input && input->data.empty() && !input->is_variable;
    ports.push_back(fed ? static_cast<int>(subgraph.inputs.size()) : -1);
    if (fed) subgraph.inputs.push_back(op.inputs.back());
  }
  for (const GraphTensor& output : tensors.outputs) {
    op.outputs.push_back(subgraph.AddTensor(output));
  }
  subgraph.outputs = op.outputs;
  subgraph.operators.push_back(std::move(op));
  return WriteGraph(graph);
}

}  // namespace

KernelRunner::KernelRunner(const Registration& registration, const KernelCase& tensors,
                           const LoadOptions& options)
    : registration_(registration),
      resolver_({&registration_, 1}),
      model_(OneOperatorModel(registration, tensors, ports_)),
      interpreter_(AsBytes(model_), {.load = options, .resolver = &resolver_}) {}

void KernelRunner::SetInputBytes(int index, const Blob& bytes) {
  const bool known = index >= 0 && index < std::ssize(ports_);
  const Port port = interpreter_->input(known ? ports_[index] : -1);
  if (!port.present()) {
    throw Error(fmt::format("input {} is constant, a variable or absent", index));
  }
  if (bytes.size() != port.bytes) {
    throw Error(fmt::format("input {} takes {} bytes, not {}", index, port.bytes, bytes.size()));
  }
  std::ranges::copy(bytes.bytes(), port.As<uint8_t>());
}

void KernelRunner::Invoke() { Check(interpreter_->Invoke()); }

void KernelRunner::Reset() { Check(interpreter_->Reset()); }

Blob KernelRunner::OutputBytes(int index) const {
  const Port port = interpreter_->output(index);
  if (!port.present()) throw Error(fmt::format("there is no output {}", index));
  return Blob(Bytes(port.As<const uint8_t>(), port.bytes));
}

}  // namespace sprat
