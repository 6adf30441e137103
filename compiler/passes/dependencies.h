// Which operators must run before which, for the passes that change their order.
#ifndef COMPILER_PASSES_DEPENDENCIES_H_
#define COMPILER_PASSES_DEPENDENCIES_H_

#include <cstdint>
#include <vector>

#include "compiler/passes/editor.h"

namespace sprat {

// Operator indices.
using Order = std::vector<int32_t>;

// For each operator, ascending, those that it must directly follow: the writers of its inputs, the
// last access to its variable, and the last operator with an effect that is not known.
std::vector<Order> FindPredecessors(const Editor& editor);

// Appends `root` to the order, after all that it needs and that is not yet `placed`. Predecessors
// are taken as they are listed, each with all that it needs, which keeps chains together.
void AppendWithPredecessors(int32_t root, const std::vector<Order>& predecessors,
                            std::vector<bool>& placed, Order& order);

// The editor's index is void afterwards.
void ApplyOrder(const Order& order, Editor& editor);

}  // namespace sprat

#endif  // COMPILER_PASSES_DEPENDENCIES_H_
