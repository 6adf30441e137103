// What the registrations of ADD and SUB for the DSP extension share.
#ifndef SPRAT_BACKENDS_DSP_OPS_BINARY_H_
#define SPRAT_BACKENDS_DSP_OPS_BINARY_H_

#include "sprat/backends/dsp/kernels/binary.h"
#include "sprat/ops/elementwise/binary_layer.h"

namespace sprat::dsp {

// As AnalyzeQuantizedBinary for int8, and declines an output so fine that its shift is not
// positive.
[[nodiscard]] bool AnalyzeSum(OpContext& op, BinaryLayer* layer);

// Null on failure.
template <typename Rule>
BinaryParams<Rule>* AddRuleStep(OpContext& op, Kernel kernel, const BinaryLayer& layer,
                                const Rule& rule) {
  auto* p = AddBinaryStep<BinaryParams<Rule>>(op, kernel, layer);
  if (p == nullptr) return nullptr;
  const IntRange range = QuantizedRange(layer.activation, layer.output);
  p->rule = rule;
  p->range = {static_cast<int8_t>(range.min), static_cast<int8_t>(range.max)};
  return p;
}

// For a rule whose routine wants the input that moves first.
template <typename Rule>
[[nodiscard]] bool AddSymmetricStep(OpContext& op, Kernel kernel, const BinaryLayer& layer,
                                    const Rule& rule) {
  BinaryParams<Rule>* p = AddRuleStep(op, kernel, layer, rule);
  if (p == nullptr) return false;
  p->swapped = p->broadcast.moves[0] == 0;
  if (p->swapped) p->rule = rule.Swapped();
  return true;
}

}  // namespace sprat::dsp

#endif  // SPRAT_BACKENDS_DSP_OPS_BINARY_H_
