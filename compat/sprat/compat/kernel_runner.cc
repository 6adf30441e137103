#include "sprat/compat/kernel_runner.h"

#include "sprat/compat/convert.h"

namespace tflite {

TfLiteEvalTensor* MockMicroGraph::GetSubgraphInput(int subgraph, int index) {
  return subgraph >= 0 && subgraph < kSubgraphs && index == 0 ? &tensor_ : nullptr;
}

TfLiteStatus MockMicroGraph::InvokeSubgraph(int subgraph) {
  TF_LITE_ENSURE(this, subgraph >= 0 && subgraph < kSubgraphs);
  ++invocations_[subgraph];
  return kTfLiteOk;
}

namespace micro {

KernelRunner::KernelRunner(const TFLMRegistration& kernel, TfLiteTensor* tensors, int tensor_count,
                           TfLiteIntArray* inputs, TfLiteIntArray* outputs,
                           const void* builtin_data, TfLiteIntArray* intermediates)
    : allocator_(MicroAllocator::Create(arena_, sizeof(arena_))),
      kernel_(kernel),
      node_{inputs, outputs, intermediates, nullptr, const_cast<void*>(builtin_data), nullptr, 0},
      tensors_(tensors),
      views_(static_cast<TfLiteEvalTensor*>(allocator_->AllocatePersistentBuffer(
          sizeof(TfLiteEvalTensor) * static_cast<size_t>(tensor_count)))),
      tensor_count_(views_ != nullptr ? tensor_count : 0) {}

TfLiteStatus KernelRunner::InitAndPrepare(const char* options, size_t bytes) {
  if (views_ == nullptr) return kTfLiteError;
  node_.custom_initial_data = options;
  node_.custom_initial_data_size = static_cast<int>(bytes);
  if (kernel_.init != nullptr) node_.user_data = kernel_.init(&context_, options, bytes);
  return kernel_.prepare != nullptr ? kernel_.prepare(&context_, &node_) : kTfLiteOk;
}

TfLiteStatus KernelRunner::Invoke() {
  TF_LITE_ENSURE(this, kernel_.invoke != nullptr);
  return kernel_.invoke(&context_, &node_);
}

TfLiteStatus KernelRunner::Reset() {
  TF_LITE_ENSURE(this, kernel_.reset != nullptr);
  kernel_.reset(&context_, node_.user_data);
  return kTfLiteOk;
}

TfLiteStatus KernelRunner::Free() {
  TF_LITE_ENSURE(this, kernel_.free != nullptr);
  kernel_.free(&context_, node_.user_data);
  return kTfLiteOk;
}

void* KernelRunner::AllocatePersistentBuffer(size_t bytes) {
  return allocator_->AllocatePersistentBuffer(bytes);
}

uint8_t* KernelRunner::AllocateTempBuffer(size_t bytes, size_t alignment) {
  alignment = sprat::Clamp<size_t>(alignment, 1, sizeof(arena_));
  void* buffer = AllocatePersistentBuffer(sprat::Min(bytes, sizeof(arena_)) + alignment);
  return buffer != nullptr ? Lend(AlignPointerUp(static_cast<uint8_t*>(buffer), alignment))
                           : nullptr;
}

// A buffer's index is its offset in the arena.
TfLiteStatus KernelRunner::RequestScratchBufferInArena(size_t bytes, int* index) {
  const void* buffer = AllocatePersistentBuffer(bytes);
  if (buffer == nullptr) return kTfLiteError;
  *index = static_cast<int>(static_cast<const uint8_t*>(buffer) - arena_);
  return kTfLiteOk;
}

void* KernelRunner::GetScratchBuffer(int index) {
  return static_cast<size_t>(index) < sizeof(arena_) ? arena_ + index : nullptr;
}

// Made anew each time, since a test may change its tensors between calls.
TfLiteEvalTensor* KernelRunner::GetEvalTensor(int tensor) {
  if (tensor < 0 || tensor >= tensor_count_) return nullptr;
  views_[tensor] = sprat::compat::EvalView(tensors_[tensor]);
  return &views_[tensor];
}

TfLiteTensor* KernelRunner::AllocateTempTfLiteTensor(int tensor) {
  return Lend(tensor >= 0 && tensor < tensor_count_ ? &tensors_[tensor] : nullptr);
}

}  // namespace micro
}  // namespace tflite
