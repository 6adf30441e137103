// What a kernel written for TFLite Micro can ask of its surroundings.
#ifndef SPRAT_COMPAT_CONTEXT_H_
#define SPRAT_COMPAT_CONTEXT_H_

#include "sprat/compat/profiler.h"
#include "sprat/compat/types.h"
#include "sprat/compat/variables.h"

namespace tflite {

// In an interpreter, a kernel can use the subgraphs that it names during init or prepare.
class MicroGraph {
 public:
  virtual int NumSubgraphs() = 0;
  virtual size_t NumSubgraphInputs(int subgraph) = 0;
  virtual size_t NumSubgraphOutputs(int subgraph) = 0;
  virtual TfLiteEvalTensor* GetSubgraphInput(int subgraph, int index) = 0;
  virtual TfLiteEvalTensor* GetSubgraphOutput(int subgraph, int index) = 0;
  virtual TfLiteStatus InvokeSubgraph(int subgraph) = 0;
  virtual MicroResourceVariables* GetResourceVariables() = 0;

 protected:
  ~MicroGraph() = default;
};

// Never defined: Sprat decodes a compressed constant before a kernel sees it.
struct CompressionTensorData;

class MicroContext {
 public:
  struct AlternateMemoryRegion {
    void* address;
    size_t bytes;
  };

  // These three work during init and prepare only.
  virtual void* AllocatePersistentBuffer(size_t bytes) = 0;
  virtual uint8_t* AllocateTempBuffer(size_t bytes, size_t alignment) = 0;
  virtual TfLiteStatus RequestScratchBufferInArena(size_t bytes, int* index) = 0;
  // During an invocation only.
  virtual void* GetScratchBuffer(int index) = 0;

  // Null for an absent tensor. Asking again gives the same object.
  virtual TfLiteEvalTensor* GetEvalTensor(int tensor) = 0;
  virtual TfLiteTensor* AllocateTempTfLiteTensor(int tensor) = 0;
  TfLiteTensor* AllocateTempInputTensor(const TfLiteNode* node, int index) {
    return AllocateTempTfLiteTensor(TensorAt(node->inputs, index));
  }
  TfLiteTensor* AllocateTempOutputTensor(const TfLiteNode* node, int index) {
    return AllocateTempTfLiteTensor(TensorAt(node->outputs, index));
  }
  TfLiteTensor* AllocateTempIntermediateTensor(const TfLiteNode* node, int index) {
    return AllocateTempTfLiteTensor(TensorAt(node->intermediates, index));
  }
  // A kernel that leaves these calls out loses nothing.
  void DeallocateTempTfLiteTensor(TfLiteTensor* tensor) { unreleased_ -= tensor != nullptr; }
  void DeallocateTempBuffer(uint8_t* buffer) { unreleased_ -= buffer != nullptr; }

  virtual MicroGraph& graph() = 0;
  virtual void* external_context() = 0;
  virtual TfLiteStatus set_external_context(void* payload) = 0;
  virtual MicroProfilerInterface* GetAlternateProfiler() const { return nullptr; }

  // See CompressionTensorData.
  bool IsTensorCompressed(const TfLiteNode* /*node*/, int /*index*/) { return false; }
  int AllocateDecompressionScratchBuffer(const TfLiteNode* /*node*/, int /*index*/) { return -1; }
  const CompressionTensorData* GetTensorCompressionData(const TfLiteNode* /*node*/, int /*index*/) {
    return nullptr;
  }

  static int TensorAt(const TfLiteIntArray* list, int index) {
    return list != nullptr && index >= 0 && index < list->size ? list->data[index]
                                                               : kTfLiteOptionalTensor;
  }

 protected:
  MicroContext();
  MicroContext(const MicroContext&) = delete;
  MicroContext& operator=(const MicroContext&) = delete;
  ~MicroContext() = default;

  template <typename T>
  T* Lend(T* temporary) {
    unreleased_ += temporary != nullptr;
    return temporary;
  }

  TfLiteContext context_ = {};
  uint32_t unreleased_ = 0;
};

inline MicroContext* GetMicroContext(const TfLiteContext* context) {
  return static_cast<MicroContext*>(context->impl_);
}

}  // namespace tflite

#endif  // SPRAT_COMPAT_CONTEXT_H_
