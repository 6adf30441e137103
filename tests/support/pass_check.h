#ifndef TESTS_SUPPORT_PASS_CHECK_H_
#define TESTS_SUPPORT_PASS_CHECK_H_

#include <initializer_list>
#include <string>

#include "compiler/passes/optimize.h"
#include "tests/support/model_builder.h"

namespace sprat {

struct Optimized {
  // The main subgraph's operators, such as "PAD CONV_2D".
  std::string Operators() const;
  const GraphTensor& OutputOf(int op) const;

  Graph graph;
  PassReport report;
};

PassOptions OnlyPasses(std::initializer_list<bool PassSwitches::*> passes);

// Optimizes the model, and fails the test unless the result gives the same bytes as the model over
// several invocations on random inputs.
Optimized OptimizeAndCompare(const ModelBuilder& model, const PassOptions& options = {});

}  // namespace sprat

#endif  // TESTS_SUPPORT_PASS_CHECK_H_
