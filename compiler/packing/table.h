#ifndef COMPILER_PACKING_TABLE_H_
#define COMPILER_PACKING_TABLE_H_

#include <algorithm>
#include <vector>

#include "sprat/ops/op_context.h"

namespace sprat {

// Adds a table that holds `values` to the newest step.
template <typename T>
[[nodiscard]] bool AddTableOf(OpContext& op, const std::vector<T>& values, Ref* slot) {
  T* table = op.AddTable<T>(values.size(), slot);
  if (table != nullptr) std::ranges::copy(values, table);
  return table != nullptr;
}

}  // namespace sprat

#endif  // COMPILER_PACKING_TABLE_H_
