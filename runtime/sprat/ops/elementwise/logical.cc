// LOGICAL_AND, LOGICAL_OR, LOGICAL_NOT, SELECT and SELECT_V2.
#include "sprat/kernels/reference/compare.h"
#include "sprat/ops/elementwise/binary_layer.h"
#include "sprat/ops/elementwise/scaling.h"
#include "sprat/ops/elementwise/unary_layer.h"

namespace sprat {
namespace {

SPRAT_COLD bool PrepareLogic(OpContext& op, Kernel kernel) {
  BinaryLayer layer;
  return AnalyzeBinary(op, DataType::kBool, &layer) &&
         AddBinaryStep<BroadcastParams>(op, kernel, layer) != nullptr;
}

}  // namespace

SPRAT_COLD bool PrepareLogicalAndBool(OpContext& op) {
  return PrepareLogic(op, SPRAT_KERNEL(LogicalAnd));
}

SPRAT_COLD bool PrepareLogicalOrBool(OpContext& op) {
  return PrepareLogic(op, SPRAT_KERNEL(LogicalOr));
}

SPRAT_COLD bool PrepareLogicalNotBool(OpContext& op) {
  UnaryLayer layer;
  return AnalyzeUnary(op, DataType::kBool, &layer) &&
         AddUnaryStep<UnaryParams>(op, SPRAT_KERNEL(LogicalNot), layer) != nullptr;
}

SPRAT_COLD bool PrepareSelectV2(OpContext& op) {
  if (!op.ExpectCounts(3, 3)) return false;
  Tensor condition = op.Input(0);
  const Tensor if_true = op.Input(1);
  const Tensor if_false = op.Input(2);
  Tensor output = op.Output();
  const uint32_t bytes = ElementBytes(output.type);
  if (condition.type != DataType::kBool || if_true.type != output.type ||
      if_false.type != output.type || bytes == 0 || bytes > sizeof(uint64_t)) {
    return op.Decline();
  }
  // In the older operator a vector of conditions runs along the first axis, not the last.
  if (op.code() == Op::kSelect && condition.rank() == 1) {
    while (condition.rank() < if_true.rank()) condition.shape[condition.shape.rank++] = 1;
  }
  const Tensor* const inputs[] = {&condition, &if_true, &if_false};
  if (!InferBroadcast(op, inputs, &output)) return false;
  WarnIfRescaled(op, if_true, output);
  WarnIfRescaled(op, if_false, output);
  auto* params = AddBroadcastStep<SelectParams>(op, SPRAT_KERNEL(SelectElements), inputs, output);
  if (params == nullptr) return false;
  params->element_bytes = static_cast<int32_t>(bytes);
  return true;
}

SPRAT_COLD bool PrepareSelect(OpContext& op) { return PrepareSelectV2(op); }

}  // namespace sprat
