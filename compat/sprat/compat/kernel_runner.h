// Runs one custom kernel on tensors that a test provides, without a model.
#ifndef SPRAT_COMPAT_KERNEL_RUNNER_H_
#define SPRAT_COMPAT_KERNEL_RUNNER_H_

#include "sprat/compat/kernel_util.h"

namespace tflite {

// Subgraphs that count their invocations. Each takes and returns one shared pair of floats.
class MockMicroGraph final : public MicroGraph {
 public:
  int NumSubgraphs() override { return kSubgraphs; }
  size_t NumSubgraphInputs(int /*subgraph*/) override { return 1; }
  size_t NumSubgraphOutputs(int /*subgraph*/) override { return 1; }
  TfLiteEvalTensor* GetSubgraphInput(int subgraph, int index) override;
  TfLiteEvalTensor* GetSubgraphOutput(int subgraph, int index) override {
    return GetSubgraphInput(subgraph, index);
  }
  TfLiteStatus InvokeSubgraph(int subgraph) override;
  MicroResourceVariables* GetResourceVariables() override { return nullptr; }

  int get_invoke_count(int subgraph) const { return invocations_[subgraph]; }

 private:
  static constexpr int kSubgraphs = 10;

  int invocations_[kSubgraphs] = {};
  int dims_[2] = {1, 2};
  float values_[2] = {};
  TfLiteEvalTensor tensor_ = {{values_}, reinterpret_cast<TfLiteIntArray*>(dims_), kTfLiteFloat32};
};

namespace micro {

class KernelRunner final : private MicroContext {
 public:
  // Everything but the registration must outlive the runner.
  KernelRunner(const TFLMRegistration& kernel, TfLiteTensor* tensors, int tensor_count,
               TfLiteIntArray* inputs, TfLiteIntArray* outputs, const void* builtin_data,
               TfLiteIntArray* intermediates = nullptr);

  TfLiteStatus InitAndPrepare(const char* options = nullptr, size_t bytes = 0);
  // Each of these fails if the kernel lacks the function.
  TfLiteStatus Invoke();
  TfLiteStatus Reset();
  TfLiteStatus Free();

  bool ValidateTempBufferDeallocated() const { return unreleased_ == 0; }
  MockMicroGraph* GetMockGraph() { return &graph_; }
  MicroContext* GetFakeMicroContext() { return this; }

 private:
  void* AllocatePersistentBuffer(size_t bytes) override;
  uint8_t* AllocateTempBuffer(size_t bytes, size_t alignment) override;
  TfLiteStatus RequestScratchBufferInArena(size_t bytes, int* index) override;
  void* GetScratchBuffer(int index) override;
  TfLiteEvalTensor* GetEvalTensor(int tensor) override;
  TfLiteTensor* AllocateTempTfLiteTensor(int tensor) override;
  MicroGraph& graph() override { return graph_; }
  void* external_context() override { return external_context_; }
  TfLiteStatus set_external_context(void* payload) override {
    external_context_ = payload;
    return kTfLiteOk;
  }

  alignas(16) uint8_t arena_[10240];
  MicroAllocator* allocator_;
  TFLMRegistration kernel_;
  TfLiteNode node_;
  TfLiteTensor* tensors_;
  TfLiteEvalTensor* views_;
  int tensor_count_;
  MockMicroGraph graph_;
  void* external_context_ = nullptr;
};

}  // namespace micro
}  // namespace tflite

#endif  // SPRAT_COMPAT_KERNEL_RUNNER_H_
