// One layer of a model, run by a kernel that was written for TFLite Micro. It lives in the arena.
// Internal.
#ifndef SPRAT_COMPAT_FOREIGN_LAYER_H_
#define SPRAT_COMPAT_FOREIGN_LAYER_H_

#include "sprat/compat/context.h"
#include "sprat/compat/host.h"
#include "sprat/compat/subgraph_calls.h"

namespace sprat::compat {

class ForeignLayer final : public tflite::MicroContext {
 public:
  // Runs the init and prepare of the TFLMRegistration in `op.user_data()`, and adds its steps.
  static bool Add(OpContext& op, void* builtin_data);

  void* AllocatePersistentBuffer(size_t bytes) override;
  uint8_t* AllocateTempBuffer(size_t bytes, size_t alignment) override;
  TfLiteStatus RequestScratchBufferInArena(size_t bytes, int* index) override;
  void* GetScratchBuffer(int index) override;
  TfLiteEvalTensor* GetEvalTensor(int tensor) override;
  TfLiteTensor* AllocateTempTfLiteTensor(int tensor) override;

  tflite::MicroGraph& graph() override { return calls_; }
  void* external_context() override { return host_.external_context; }
  TfLiteStatus set_external_context(void* payload) override {
    host_.external_context = payload;
    return kTfLiteOk;
  }
  tflite::MicroProfilerInterface* GetAlternateProfiler() const override {
    return host_.alternate_profiler;
  }

 private:
  struct Operand;
  struct Params;

  ForeignLayer(OpContext& op, Host& host);

  static Code InvokeForeign(Step step);
  static Code ResetForeign(Step step);
  static Code FreeForeign(Step step);

  bool DescribeOperands();
  bool AddOperand(const Tensor& tensor, bool is_output);
  Operand* Find(int tensor) const;
  bool Start();
  bool AdoptShape(int output);
  bool AddInvocation();
  Params* AddStep(Kernel kernel, Phase phase, uint32_t trailing_bytes = 0);
  bool IsLoading(const char* request) const;

  OpContext* op_;  // Null once the layer is loaded.
  Host& host_;
  TFLMRegistration kernel_;
  TfLiteNode node_ = {};
  SubgraphCalls calls_;
  Operand* operands_ = nullptr;
  uint8_t* scratch_ = nullptr;
  uint32_t scratch_bytes_ = 0;
};

}  // namespace sprat::compat

#endif  // SPRAT_COMPAT_FOREIGN_LAYER_H_
