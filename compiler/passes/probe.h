// Asks the runtime about one operator, by loading it as a model of its own, so that no pass needs
// a second definition of what an operator computes.
#ifndef COMPILER_PASSES_PROBE_H_
#define COMPILER_PASSES_PROBE_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "compiler/graph/graph.h"
#include "sprat/kernels/fixed_point.h"
#include "sprat/kernels/window.h"
#include "sprat/ops/quantization.h"

namespace sprat {

// The operator's tensors are copies that the caller may change. Each of its inputs that is not
// constant becomes an input of the result, in order.
Subgraph Isolate(const Subgraph& subgraph, const GraphOperator& op);

// The outputs of an isolated operator; nothing if it does not load or run.
std::optional<std::vector<Blob>> Evaluate(const Subgraph& isolated,
                                          const std::vector<Blob>& inputs);

// The derived constants of a quantized convolution or fully connected layer.
struct LayerFacts {
  Window window = {};
  std::vector<Multiplier> multipliers;
  IntRange range = {};
  bool has_padding = false;
};

std::optional<LayerFacts> DescribeLayer(const Subgraph& isolated);

// What the activation lets through to a quantized tensor.
IntRange ClampOf(Activation activation, const GraphTensor& output);

}  // namespace sprat

#endif  // COMPILER_PASSES_PROBE_H_
