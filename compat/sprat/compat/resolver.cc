#include "sprat/compat/resolver.h"

TfLiteStatus sprat::compat::RefuseDirectCall(TfLiteContext* /*context*/, TfLiteNode* /*node*/) {
  MicroPrintf("Sprat's own kernels run only in an interpreter, not from a kernel or KernelRunner");
  return kTfLiteError;
}

namespace tflite {
namespace {

TfLiteStatus Refuse(BuiltinOperator op, const char* name, const char* reason) {
  MicroPrintf("cannot add %s to the resolver: %s",
              name != nullptr ? name : EnumNameBuiltinOperator(op), reason);
  return kTfLiteError;
}

bool IsUnchangedNative(const TFLMRegistration& kernel) {
  return kernel.native != nullptr && kernel.prepare == &sprat::compat::RefuseDirectCall &&
         kernel.invoke == &sprat::compat::RefuseDirectCall;
}

}  // namespace

const char* EnumNameBuiltinOperator(BuiltinOperator op) {
  const char* name = sprat::OpName(static_cast<sprat::Op>(op));
  return name != nullptr ? name : "";
}

const MicroOpResolver::Entry* MicroOpResolver::FindEntry(BuiltinOperator op, const char* name,
                                                         int32_t version) const {
  for (unsigned int i = count_; i-- > 0;) {
    const Entry& entry = entries_[i];
    const bool version_fits = version == sprat::kAnyVersion ||
                              (version >= entry.min_version && version <= entry.max_version);
    if (entry.kernel.builtin_code != op || !version_fits) continue;
    if (op != BuiltinOperator_CUSTOM) return &entry;
    if (name != nullptr && strcmp(name, entry.kernel.custom_name) == 0) return &entry;
  }
  return nullptr;
}

TfLiteStatus MicroOpResolver::Append(BuiltinOperator op, const char* name, Entry entry) {
  if (op == BuiltinOperator_CUSTOM && name == nullptr) return Refuse(op, name, "it has no name");
  if (count_ == capacity_) return Refuse(op, name, "the resolver is full; raise its capacity");
  if (entry.kernel.invoke == nullptr) return Refuse(op, name, "it has no invoke function");
  if (IsUnchangedNative(entry.kernel)) {
    entry.prepare = nullptr;
  } else if (entry.prepare == nullptr) {
    return Refuse(op, name, "the functions of Sprat's own kernels cannot be replaced one by one");
  }
  entry.kernel.builtin_code = op;
  entry.kernel.custom_name = name;
  entries_[count_++] = entry;
  return kTfLiteOk;
}

void MicroOpResolver::AppendAll(const MicroOpResolver& other) {
  for (unsigned int i = 0, count = other.count_; i < count; ++i) {
    const Entry& entry = other.entries_[i];
    Append(static_cast<BuiltinOperator>(entry.kernel.builtin_code), entry.kernel.custom_name,
           entry);
  }
}

TfLiteStatus MicroOpResolver::AddOnce(BuiltinOperator op, const char* name,
                                      const TFLMRegistration* kernel,
                                      sprat::PrepareFunction prepare) {
  if (kernel == nullptr) return Refuse(op, name, "its registration is null");
  if (FindEntry(op, name, sprat::kAnyVersion) != nullptr) {
    return Refuse(op, name, "it is there already");
  }
  return Append(op, name, {*kernel, prepare});
}

}  // namespace tflite
