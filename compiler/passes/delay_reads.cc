// Converters read all variables at the start, so that every copy is live at once. This moves each
// READ_VARIABLE down to the first operator that must follow it.
#include "compiler/passes/dependencies.h"
#include "compiler/passes/passes.h"

namespace sprat {

int64_t DelayReads(Editor& editor, const PassInputs& /*inputs*/) {
  const std::vector<Order> predecessors = FindPredecessors(editor);
  const auto count = static_cast<int32_t>(predecessors.size());
  const auto is_read = [&](int32_t op) { return editor.operators()[op].code == Op::kReadVariable; };
  std::vector<bool> placed(count);
  Order order;
  for (int32_t op = 0; op < count; ++op) {
    if (!is_read(op)) AppendWithPredecessors(op, predecessors, placed, order);
  }
  for (int32_t op = 0; op < count; ++op) AppendWithPredecessors(op, predecessors, placed, order);

  int64_t moved = 0;
  for (int32_t i = 0; i < count; ++i) moved += is_read(order[i]) && order[i] != i ? 1 : 0;
  ApplyOrder(order, editor);
  return moved;
}

}  // namespace sprat
