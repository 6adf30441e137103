// Seeded models for the cost tables to be fitted on. None comes from a real model.
#ifndef BENCH_COST_TABLES_RANDOM_LAYERS_H_
#define BENCH_COST_TABLES_RANDOM_LAYERS_H_

#include <cstdint>

#include "compiler/graph/graph.h"

namespace sprat {

// One layer of a common kind and type, small enough to emulate in a moment.
Graph RandomLayer(uint32_t seed);

// A chain of layers on an image, for the compiler to stream.
Graph RandomChain(uint32_t seed);

// Adds the main subgraph of `part` beside that of `whole`.
void AddBeside(const Graph& part, Graph& whole);

}  // namespace sprat

#endif  // BENCH_COST_TABLES_RANDOM_LAYERS_H_
