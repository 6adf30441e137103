// What IF, WHILE and CALL_ONCE share: inlining a subgraph, and the checks on what crosses into and
// out of it.
#ifndef SPRAT_OPS_CONTROL_CALL_H_
#define SPRAT_OPS_CONTROL_CALL_H_

#include <stdint.h>

#include "sprat/load/loader.h"
#include "sprat/ops/op_context.h"

namespace sprat {

class Call {
 public:
  explicit Call(OpContext& op) : op_(op) {}

  // Checks that the subgraph exists and has these numbers of inputs and outputs.
  [[nodiscard]] bool Open(int32_t subgraph, int inputs, int outputs);
  // The subgraph's input shares the value and takes the shape of `value`.
  [[nodiscard]] bool Pass(int index, const Tensor& value);
  [[nodiscard]] bool Inline();

  Tensor Result(int index) const;
  bool ReturnsItsInput(int index) const;
  // The buffer that holds the result and nothing else, if the subgraph made it and no earlier
  // result lies in it; otherwise 0. The caller may take it over instead of copying from it.
  Handle OwnBuffer(int index) const;

 private:
  Handle SoleBuffer(const Tensor& result) const;

  OpContext& op_;
  SubgraphInstance subgraph_;
  Handle start_ = 0;
};

// Adds a step to jump to, and returns its id; 0 on failure.
uint32_t AddLabel(OpContext& op);

// One bool.
[[nodiscard]] bool ExpectCondition(OpContext& op, const Tensor& condition);

}  // namespace sprat

#endif  // SPRAT_OPS_CONTROL_CALL_H_
