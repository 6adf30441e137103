// An operator that maps each row along the last axis to a row.
#ifndef SPRAT_OPS_REDUCTION_ROW_LAYER_H_
#define SPRAT_OPS_REDUCTION_ROW_LAYER_H_

#include "sprat/kernels/reference/softmax.h"
#include "sprat/ops/elementwise/unary_layer.h"

namespace sprat {

// Fills in `rows`, which is inside the newest step. The kernel reads an element for the last time
// before it writes that element.
inline void BindRows(OpContext& op, const UnaryLayer& layer, RowParams* rows) {
  rows->width = Max<int32_t>(layer.input.shape.last(), 1);
  rows->count = layer.input.elements() / rows->width;
  BindUnary(op, layer, &rows->input, &rows->output, &rows->count);
}

// Adds a step whose parameters have a member `rows`, and leaves the others to the caller.
template <typename Params>
[[nodiscard]] Params* AddRowStep(OpContext& op, Kernel kernel, const UnaryLayer& layer) {
  auto* params = op.AddStep<Params>(kernel);
  if (params != nullptr) BindRows(op, layer, &params->rows);
  return params;
}

}  // namespace sprat

#endif  // SPRAT_OPS_REDUCTION_ROW_LAYER_H_
