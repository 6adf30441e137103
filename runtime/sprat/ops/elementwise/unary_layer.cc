#include "sprat/ops/elementwise/unary_layer.h"

namespace sprat {

SPRAT_COLD bool AnalyzeConversion(OpContext& op, TypeSet inputs, TypeSet outputs,
                                  UnaryLayer* layer) {
  if (!op.ExpectCounts(1, 1)) return false;
  layer->input = op.Input(0);
  layer->output = op.Output();
  if (!inputs.Has(layer->input.type) || !outputs.Has(layer->output.type)) return op.Decline();
  return op.SetShape(&layer->output, layer->input.shape);
}

SPRAT_COLD bool AnalyzeUnary(OpContext& op, TypeSet types, UnaryLayer* layer) {
  return AnalyzeConversion(op, types, op.Input(0).type, layer);
}

SPRAT_COLD bool AnalyzeQuantizedUnary(OpContext& op, TypeSet types, UnaryLayer* layer) {
  return AnalyzeUnary(op, types, layer) && op.ExpectQuantized(layer->input) &&
         op.ExpectQuantized(layer->output);
}

SPRAT_COLD void BindUnary(OpContext& op, const UnaryLayer& layer, Ref* input, Ref* output,
                          const int32_t* count) {
  const auto growth = static_cast<int32_t>(layer.output.bytes() - layer.input.bytes());
  op.Read(layer.input, input, Max(growth, kInPlace));
  op.Write(layer.output, output);
  op.DeclareElementwise(count);
}

SPRAT_COLD uint8_t* BindLookup(OpContext& op, const UnaryLayer& layer, LookupParams* params) {
  params->count = layer.input.elements();
  BindUnary(op, layer, &params->input, &params->output, &params->count);
  return op.AddTable<uint8_t>(kLookupEntries, &params->table);
}

}  // namespace sprat
