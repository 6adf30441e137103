// The subgraphs that a foreign kernel calls. Sprat inlines subgraphs at load, so the steps of
// each one that the kernel names follow the kernel's own step, which runs them on request and
// then jumps past them. Internal.
#ifndef SPRAT_COMPAT_SUBGRAPH_CALLS_H_
#define SPRAT_COMPAT_SUBGRAPH_CALLS_H_

#include "sprat/compat/context.h"
#include "sprat/ops/op_context.h"

namespace sprat::compat {

// Keeps the tensor's memory from other use, up to the newest step.
void KeepLive(OpContext& op, const Tensor& tensor);

class SubgraphCalls final : public tflite::MicroGraph {
 public:
  SubgraphCalls(OpContext& op, tflite::MicroResourceVariables* variables)
      : op_(&op), variables_(variables), count_(static_cast<int>(op.model().subgraph_count())) {}

  // The inputs and outputs of the subgraphs named so far.
  uint32_t tensor_count() const;
  // Binds tensor_count() `slots` of the newest step. Sets `past` if any subgraph was named.
  bool AddSteps(Ref* slots, JumpParams* past);
  void EndLoad() { op_ = nullptr; }
  // Before each invocation of the kernel.
  void Locate(const Memory& memory);

  int NumSubgraphs() override { return count_; }
  size_t NumSubgraphInputs(int subgraph) override;
  size_t NumSubgraphOutputs(int subgraph) override;
  TfLiteEvalTensor* GetSubgraphInput(int subgraph, int index) override;
  TfLiteEvalTensor* GetSubgraphOutput(int subgraph, int index) override;
  TfLiteStatus InvokeSubgraph(int subgraph) override;
  tflite::MicroResourceVariables* GetResourceVariables() override { return variables_; }

 private:
  struct Crossing;
  struct Callee;

  // Adds it during the load. Null, with a log, on failure.
  Callee* Find(int subgraph);
  Callee* Add(int subgraph);
  Tensor TensorOf(const Callee& callee, int position) const;
  bool Inline(Callee& callee);

  OpContext* op_;  // Null once the layer is loaded.
  tflite::MicroResourceVariables* variables_;
  int count_;
  Callee* callees_ = nullptr;
  const Memory* memory_ = nullptr;
};

}  // namespace sprat::compat

#endif  // SPRAT_COMPAT_SUBGRAPH_CALLS_H_
