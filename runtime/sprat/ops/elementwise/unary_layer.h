// An operator whose output has the shape of its one input, checked.
#ifndef SPRAT_OPS_ELEMENTWISE_UNARY_LAYER_H_
#define SPRAT_OPS_ELEMENTWISE_UNARY_LAYER_H_

#include <stdint.h>

#include "sprat/kernels/reference/lookup.h"
#include "sprat/kernels/reference/unary.h"
#include "sprat/ops/elementwise/type_set.h"
#include "sprat/ops/op_context.h"

namespace sprat {

struct UnaryLayer {
  Tensor input;
  Tensor output;
};

// Declines unless the input's type is in `inputs` and the output's in `outputs`. Then sets the
// output's shape. A registration may still decline afterwards.
[[nodiscard]] bool AnalyzeConversion(OpContext& op, TypeSet inputs, TypeSet outputs,
                                     UnaryLayer* layer);
// The same for an input and output of one type.
[[nodiscard]] bool AnalyzeUnary(OpContext& op, TypeSet types, UnaryLayer* layer);
// As AnalyzeUnary, and checks the quantization.
[[nodiscard]] bool AnalyzeQuantizedUnary(OpContext& op, TypeSet types, UnaryLayer* layer);

// Binds the tensors of the newest step, which goes through them in order in `*count` units. The
// output may overlap the input as far as it then never overtakes it.
void BindUnary(OpContext& op, const UnaryLayer& layer, Ref* input, Ref* output,
               const int32_t* count);

// Adds a step whose parameters start with UnaryParams, and leaves the others to the caller.
template <typename Params>
[[nodiscard]] Params* AddUnaryStep(OpContext& op, Kernel kernel, const UnaryLayer& layer) {
  auto* params = op.AddStep<Params>(kernel);
  if (params != nullptr) {
    auto* unary = reinterpret_cast<UnaryParams*>(params);
    unary->count = layer.input.elements();
    BindUnary(op, layer, &unary->input, &unary->output, &unary->count);
  }
  return params;
}

// Fills in `params`, which is inside the newest step, and returns its table. Null on failure.
[[nodiscard]] uint8_t* BindLookup(OpContext& op, const UnaryLayer& layer, LookupParams* params);

// Fills a table from `function`, which maps each stored input to an output that is not yet clamped.
template <typename Function>
[[nodiscard]] bool FillLookup(const UnaryLayer& layer, uint8_t* table, Function function) {
  if (table == nullptr) return false;
  const IntRange inputs = RangeOf(layer.input.type);
  const IntRange outputs = RangeOf(layer.output.type);
  for (int32_t x = inputs.min; x <= inputs.max; ++x) {
    table[x & 0xFF] = static_cast<uint8_t>(Clamp<int32_t>(function(x), outputs.min, outputs.max));
  }
  return true;
}

// Adds a Lookup8 step for an 8-bit input and output.
template <typename Function>
[[nodiscard]] bool AddLookupStep(OpContext& op, const UnaryLayer& layer, Function function) {
  auto* params = op.AddStep<LookupParams>(SPRAT_KERNEL(Lookup8));
  return params != nullptr && FillLookup(layer, BindLookup(op, layer, params), function);
}

}  // namespace sprat

#endif  // SPRAT_OPS_ELEMENTWISE_UNARY_LAYER_H_
