// Functions of one integer as it is stored.
#include "sprat/kernels/reference/unary_integer.h"

#include "sprat/ops/elementwise/scaling.h"
#include "sprat/ops/elementwise/unary_layer.h"

namespace sprat {
namespace {

SPRAT_COLD bool Prepare(OpContext& op, Kernel kernel) {
  UnaryLayer layer;
  if (!AnalyzeUnary(op, kIndexTypes | kQuantizedTypes, &layer)) return false;
  if (IsQuantized(layer.input) || IsQuantized(layer.output)) return op.Decline();
  auto* params = AddUnaryStep<UnaryIntegerParams>(op, kernel, layer);
  if (params == nullptr) return false;
  params->type = layer.input.type;
  return true;
}

}  // namespace

SPRAT_COLD bool PrepareAbsInteger(OpContext& op) { return Prepare(op, SPRAT_KERNEL(AbsInteger)); }
SPRAT_COLD bool PrepareNegInteger(OpContext& op) { return Prepare(op, SPRAT_KERNEL(NegInteger)); }
SPRAT_COLD bool PrepareSignInteger(OpContext& op) { return Prepare(op, SPRAT_KERNEL(SignInteger)); }

SPRAT_COLD bool PrepareSquareInteger(OpContext& op) {
  return Prepare(op, SPRAT_KERNEL(SquareInteger));
}

}  // namespace sprat
