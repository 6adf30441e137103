#include "sprat/compat/variables.h"

#include "sprat/compat/interpreter.h"
#include "sprat/compat/kernel_util.h"

namespace tflite {
namespace {

bool SameName(const char* a, const char* b) {
  return strcmp(a != nullptr ? a : "", b != nullptr ? b : "") == 0;
}

}  // namespace

MicroResourceVariables* MicroResourceVariables::Create(MicroAllocator* allocator, int capacity) {
  if (allocator == nullptr || capacity < 0 || capacity > UINT16_MAX) {
    MicroPrintf("resource variables need an allocator, and a capacity from 0 to 65535");
    return nullptr;
  }
  void* memory = allocator->AllocatePersistentBuffer(
      sizeof(MicroResourceVariables) + sizeof(Variable) * static_cast<size_t>(capacity));
  if (memory == nullptr) return nullptr;
  auto* result = new (sprat::compat::At{memory}) MicroResourceVariables();
  result->variables_ = reinterpret_cast<Variable*>(result + 1);
  result->capacity_ = capacity;
  return result;
}

TfLiteStatus MicroResourceVariables::ResetAll() {
  for (int id = 0; id < count_; ++id) {
    const Variable& variable = variables_[id];
    if (variable.value != nullptr) memset(variable.value, variable.zero, variable.bytes);
  }
  for (MicroInterpreter* user = first_user_; user != nullptr; user = user->next_user_) {
    if (user->native().loaded()) TF_LITE_ENSURE_STATUS(user->Reset());
  }
  return kTfLiteOk;
}

int MicroResourceVariables::CreateIdIfNoneFound(const char* container, const char* name) {
  for (int id = 0; id < count_; ++id) {
    const Variable& variable = variables_[id];
    if (SameName(variable.container, container) && SameName(variable.name, name)) return id;
  }
  if (count_ == capacity_) {
    MicroPrintf("all %d resource variables are taken", capacity_);
    return -1;
  }
  variables_[count_] = {container, name, nullptr, 0, 0};
  return count_++;
}

TfLiteStatus MicroResourceVariables::Allocate(int id, TfLiteContext* context,
                                              const TfLiteTensor* tensor) {
  TF_LITE_ENSURE(context, id >= 0 && id < count_ && tensor != nullptr);
  Variable& variable = variables_[id];
  if (variable.value != nullptr) return kTfLiteOk;
  variable.value = context->AllocatePersistentBuffer(context, tensor->bytes);
  TF_LITE_ENSURE(context, variable.value != nullptr);
  variable.bytes = tensor->bytes;
  variable.zero = static_cast<int8_t>(tensor->type == kTfLiteInt8 ? tensor->params.zero_point : 0);
  memset(variable.value, variable.zero, variable.bytes);
  return kTfLiteOk;
}

MicroResourceVariables::Variable* MicroResourceVariables::Find(int id, size_t bytes) {
  if (id >= 0 && id < count_ && variables_[id].value != nullptr && variables_[id].bytes == bytes) {
    return &variables_[id];
  }
  MicroPrintf("resource variable %d is not allocated with %lu bytes", id,
              static_cast<unsigned long>(bytes));
  return nullptr;
}

TfLiteStatus MicroResourceVariables::Assign(int id, size_t bytes, const void* value) {
  const Variable* variable = Find(id, bytes);
  if (variable == nullptr) return kTfLiteError;
  memcpy(variable->value, value, bytes);
  return kTfLiteOk;
}

TfLiteStatus MicroResourceVariables::Read(int id, const TfLiteEvalTensor* tensor) {
  const Variable* variable = Find(id, EvalTensorBytes(tensor));
  if (variable == nullptr) return kTfLiteError;
  memcpy(tensor->data.data, variable->value, variable->bytes);
  return kTfLiteOk;
}

}  // namespace tflite
