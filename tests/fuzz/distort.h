// Makes a sound graph wrong, or merely extreme, while its file stays well-formed.
#ifndef TESTS_FUZZ_DISTORT_H_
#define TESTS_FUZZ_DISTORT_H_

#include "compiler/graph/graph.h"
#include "tests/fuzz/choices.h"

namespace sprat {

// Changes up to three of its shapes, types, quantizations, constants, options and connections.
void Distort(Graph& graph, Choices& choices);

}  // namespace sprat

#endif  // TESTS_FUZZ_DISTORT_H_
