#ifndef COMPILER_GRAPH_PRUNE_H_
#define COMPILER_GRAPH_PRUNE_H_

#include <vector>

#include "compiler/graph/graph.h"

namespace sprat {

// For each tensor, whether it is an input or output of the subgraph or an operator names it.
std::vector<bool> FindUsedTensors(const Subgraph& subgraph);

// Renumbers the rest. Drops a stored arena plan, which goes by tensor number and operator order.
void RemoveUnusedTensors(Graph& graph);

}  // namespace sprat

#endif  // COMPILER_GRAPH_PRUNE_H_
