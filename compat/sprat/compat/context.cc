#include "sprat/compat/context.h"

namespace tflite {
namespace {

void ReportError(TfLiteContext* /*context*/, const char* format, ...) {
  va_list args;
  va_start(args, format);
  VMicroPrintf(format, args);
  va_end(args);
}

}  // namespace

MicroContext::MicroContext() {
  context_.impl_ = this;
  context_.ReportError = &ReportError;
  context_.AllocatePersistentBuffer = [](TfLiteContext* self, size_t bytes) {
    return GetMicroContext(self)->AllocatePersistentBuffer(bytes);
  };
  context_.RequestScratchBufferInArena = [](TfLiteContext* self, size_t bytes, int* index) {
    return GetMicroContext(self)->RequestScratchBufferInArena(bytes, index);
  };
  context_.GetScratchBuffer = [](TfLiteContext* self, int index) {
    return GetMicroContext(self)->GetScratchBuffer(index);
  };
  context_.GetTensor = [](const TfLiteContext* self, int index) {
    return GetMicroContext(self)->AllocateTempTfLiteTensor(index);
  };
  context_.GetEvalTensor = [](const TfLiteContext* self, int index) {
    return GetMicroContext(self)->GetEvalTensor(index);
  };
  context_.GetExternalContext = [](TfLiteContext* self, TfLiteExternalContextType) {
    return static_cast<TfLiteExternalContext*>(GetMicroContext(self)->external_context());
  };
  context_.GetExecutionPlan = [](TfLiteContext* self, TfLiteIntArray** graph) {
    const MicroGraph* address = &GetMicroContext(self)->graph();
    memcpy(graph, &address, sizeof(void*));
    return kTfLiteOk;
  };
}

}  // namespace tflite
