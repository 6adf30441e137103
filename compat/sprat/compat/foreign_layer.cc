#include "sprat/compat/foreign_layer.h"

#include "sprat/compat/convert.h"
#include "sprat/compat/resolver.h"
#include "sprat/load/loader.h"

namespace sprat::compat {
namespace {

constexpr int kNoTensors = 0;

// In the model, a list's size comes just before it.
TfLiteIntArray* AsIntArray(Vector<int32_t> list) {
  const int* size = list.empty() ? &kNoTensors : static_cast<const int*>(list.data()) - 1;
  return reinterpret_cast<TfLiteIntArray*>(const_cast<int*>(size));
}

bool ToShape(const TfLiteIntArray* dims, Shape* shape) {
  if (dims == nullptr || dims->size < 0) return false;
  for (int i = 0; i < dims->size; ++i) {
    if (!shape->Append(dims->data[i])) return false;
  }
  return true;
}

}  // namespace

// Kept for good, so that it does not matter whether the kernel releases it.
struct ForeignLayer::Operand {
  Operand* next;
  int index;
  const Ref* address;  // In the step; null for a constant or an intermediate.
  TfLiteEvalTensor view;
  TfLiteTensor tensor;
};

// An invocation's is followed by the addresses of its tensors.
struct ForeignLayer::Params {
  JumpParams past_calls;
  PointerSlot<ForeignLayer*> layer;
  Ref scratch;
};

SPRAT_COLD ForeignLayer::ForeignLayer(OpContext& op, Host& host)
    : op_(&op),
      host_(host),
      kernel_(*static_cast<const TFLMRegistration*>(op.user_data())),
      calls_(op, host.variables) {
  node_.inputs = AsIntArray(op.view().inputs());
  node_.outputs = AsIntArray(op.view().outputs());
  node_.intermediates = AsIntArray(op.view().intermediates());
  node_.custom_initial_data = op.custom_options().data();
  node_.custom_initial_data_size = static_cast<int>(op.custom_options().size());
}

SPRAT_COLD bool ForeignLayer::Add(OpContext& op, void* builtin_data) {
  // The kernel may have effects, so it must not be folded away.
  op.loader().Weaken(Loader::Purity::kImpure);
  void* memory =
      op.loader().program().workspace().AddLasting(sizeof(ForeignLayer), alignof(ForeignLayer));
  if (memory == nullptr) return false;
  auto* layer = new (At{memory}) ForeignLayer(op, *static_cast<Host*>(op.loader().observer()));
  layer->node_.builtin_data = builtin_data;
  const bool ok = layer->DescribeOperands() && layer->Start() && layer->AddInvocation();
  layer->op_ = nullptr;
  layer->calls_.EndLoad();
  return ok;
}

ForeignLayer::Operand* ForeignLayer::Find(int tensor) const {
  Operand* operand = operands_;
  while (operand != nullptr && operand->index != tensor) operand = operand->next;
  return operand;
}

SPRAT_COLD bool ForeignLayer::AddOperand(const Tensor& tensor, bool is_output) {
  if (!tensor.present() || Find(tensor.index) != nullptr) return true;
  // A kernel may give an output another rank.
  const size_t bytes = DescriptionBytes(tensor, is_output ? kMaxRank : tensor.rank());
  auto* operand = static_cast<Operand*>(
      op_->loader().program().workspace().AddLasting(sizeof(Operand) + bytes, alignof(Operand)));
  if (operand == nullptr) return false;
  const TfLiteTensor described = Describe(tensor, operand + 1);
  *operand = {operands_, tensor.index, nullptr, EvalView(described), described};
  operands_ = operand;
  return true;
}

SPRAT_COLD bool ForeignLayer::DescribeOperands() {
  bool ok = true;
  for (int i = 0; ok && i < op_->output_count(); ++i) ok = AddOperand(op_->Output(i), true);
  for (int i = 0; ok && i < op_->input_count(); ++i) {
    if (op_->Input(i).type == DataType::kResource) {
      return op_->Unsupported(SPRAT_TEXT("a custom kernel cannot take a resource handle"));
    }
    ok = AddOperand(op_->Input(i), false);
  }
  for (int i = 0; ok && i < node_.intermediates->size; ++i) {
    ok = AddOperand(op_->Intermediate(i), false);
  }
  return ok;
}

SPRAT_COLD ForeignLayer::Params* ForeignLayer::AddStep(Kernel kernel, Phase phase,
                                                       uint32_t trailing_bytes) {
  auto* p = op_->AddStep<Params>(kernel, trailing_bytes, phase);
  if (p != nullptr) p->layer.set(this);
  return p;
}

SPRAT_COLD bool ForeignLayer::Start() {
  // From here on an unload, or a load that fails, calls `free`.
  if (kernel_.free != nullptr && AddStep(SPRAT_KERNEL(FreeForeign), Phase::kRelease) == nullptr) {
    return false;
  }
  if (kernel_.init != nullptr) {
    const bool is_custom = op_->code() == Op::kCustom;
    const void* options = is_custom ? node_.custom_initial_data : node_.builtin_data;
    node_.user_data = kernel_.init(&context_, static_cast<const char*>(options),
                                   is_custom ? op_->custom_options().size() : 0);
  }
  if (op_->loader().failed()) return false;
  if (kernel_.prepare != nullptr && kernel_.prepare(&context_, &node_) != kTfLiteOk) return false;
  for (int i = 0; i < op_->output_count(); ++i) {
    if (!AdoptShape(i)) return false;
  }
  return !op_->loader().failed() && (kernel_.reset == nullptr ||
                                     AddStep(SPRAT_KERNEL(ResetForeign), Phase::kReset) != nullptr);
}

// The kernel may have changed the dimensions in either of its two views of the output.
SPRAT_COLD bool ForeignLayer::AdoptShape(int output) {
  Tensor tensor = op_->Output(output);
  Operand& operand = *Find(tensor.index);
  Shape shape;
  if (ToShape(operand.view.dims, &shape) && shape == tensor.shape) {
    operand.view.dims = operand.tensor.dims;
  }
  operand.tensor.dims = operand.view.dims;
  shape = Shape();
  if (!ToShape(operand.view.dims, &shape) || (tensor.variable && shape != tensor.shape)) {
    return op_->Invalid(tensor, SPRAT_TEXT("the kernel gave it a shape that it cannot have"));
  }
  if (!op_->SetShape(&tensor, shape)) return false;
  operand.tensor.bytes = tensor.bytes();
  return true;
}

SPRAT_COLD bool ForeignLayer::AddInvocation() {
  const int inputs = op_->input_count();
  const int count = inputs + op_->output_count();
  const uint32_t addresses = static_cast<uint32_t>(count) + calls_.tensor_count();
  Params* p = AddStep(SPRAT_KERNEL(InvokeForeign), Phase::kInvoke, addresses * sizeof(Ref));
  if (p == nullptr) return false;
  const auto tensor_at = [&](int i) {
    return i < inputs ? op_->Input(i) : op_->Output(i - inputs);
  };
  auto* slots = reinterpret_cast<Ref*>(p + 1);
  for (int i = 0; i < count; ++i) {
    const Tensor tensor = tensor_at(i);
    if (!tensor.present() || tensor.constant()) continue;
    Find(tensor.index)->address = &slots[i];
    if (i >= inputs) {
      op_->Write(tensor, &slots[i]);
    } else if (tensor.variable) {
      op_->Update(tensor, &slots[i]);
    } else {
      op_->Read(tensor, &slots[i]);
    }
  }
  // A tensor rather than scratch, since it must outlast the steps of the calls.
  Tensor scratch;
  if (scratch_bytes_ != 0) {
    scratch = op_->AddTemporary(DataType::kUint8,
                                {1, {static_cast<int32_t>(scratch_bytes_ + kArenaAlignment)}});
    if (!scratch.present()) return false;
    op_->Write(scratch, &p->scratch);
  }
  if (op_->loader().failed() || !calls_.AddSteps(slots + count, &p->past_calls)) return false;
  if (p->past_calls.target == 0) return true;
  for (int i = 0; i < count; ++i) KeepLive(*op_, tensor_at(i));
  KeepLive(*op_, scratch);
  return true;
}

Code ForeignLayer::InvokeForeign(Step step) {
  const auto& p = step.params<Params>();
  ForeignLayer& layer = *p.layer.get();
  for (Operand* operand = layer.operands_; operand != nullptr; operand = operand->next) {
    if (operand->address == nullptr) continue;
    operand->view.data.data = operand->tensor.data.data = step.Out(*operand->address);
  }
  if (p.scratch.present()) {
    layer.scratch_ = tflite::AlignPointerUp(step.Out(p.scratch), kArenaAlignment);
  }
  layer.calls_.Locate(step.memory());
  const TfLiteStatus status = layer.kernel_.invoke(&layer.context_, &layer.node_);
  layer.scratch_ = nullptr;
  if (status == kTfLiteOk) return p.past_calls.target != 0 ? kJump : Code::kOk;
  return status == tflite::kTfLiteAbort ? Code::kNotReady : Code::kKernelFailed;
}

SPRAT_COLD Code ForeignLayer::ResetForeign(Step step) {
  ForeignLayer& layer = *step.params<Params>().layer.get();
  layer.kernel_.reset(&layer.context_, layer.node_.user_data);
  return Code::kOk;
}

SPRAT_COLD Code ForeignLayer::FreeForeign(Step step) {
  ForeignLayer& layer = *step.params<Params>().layer.get();
  layer.kernel_.free(&layer.context_, layer.node_.user_data);
  return Code::kOk;
}

bool ForeignLayer::IsLoading(const char* request) const {
  if (op_ == nullptr) MicroPrintf("a kernel can ask for %s in init and prepare only", request);
  return op_ != nullptr;
}

void* ForeignLayer::AllocatePersistentBuffer(size_t bytes) {
  if (!IsLoading("persistent memory")) return nullptr;
  return op_->loader().program().workspace().AddLasting(Min<size_t>(bytes, kMaxArenaBytes),
                                                        kArenaAlignment);
}

uint8_t* ForeignLayer::AllocateTempBuffer(size_t bytes, size_t alignment) {
  if (!IsLoading("a temporary buffer")) return nullptr;
  alignment = Clamp<size_t>(alignment, 1, kMaxArenaBytes);
  Workspace& workspace = op_->loader().program().workspace();
  const Handle buffer = workspace.AddTemporary(Min<size_t>(bytes, kMaxArenaBytes) + alignment);
  if (buffer == 0) return nullptr;
  return Lend(tflite::AlignPointerUp(&workspace.Temporary<uint8_t>(buffer), alignment));
}

// A buffer's index is its offset in the layer's scratch, in units of the alignment.
TfLiteStatus ForeignLayer::RequestScratchBufferInArena(size_t bytes, int* index) {
  if (!IsLoading("scratch")) return kTfLiteError;
  TF_LITE_ENSURE_MSG(this, bytes < kMaxTensorBytes - scratch_bytes_,
                     "a kernel asked for more scratch than the limit");
  *index = static_cast<int>(scratch_bytes_ / kArenaAlignment);
  scratch_bytes_ += RoundUp(static_cast<uint32_t>(Max<size_t>(bytes, 1)), kArenaAlignment);
  return kTfLiteOk;
}

void* ForeignLayer::GetScratchBuffer(int index) {
  const auto unit = static_cast<uint32_t>(index);
  const bool exists = scratch_ != nullptr && unit < scratch_bytes_ / kArenaAlignment;
  return exists ? scratch_ + unit * kArenaAlignment : nullptr;
}

TfLiteEvalTensor* ForeignLayer::GetEvalTensor(int tensor) {
  Operand* operand = Find(tensor);
  return operand != nullptr ? &operand->view : nullptr;
}

TfLiteTensor* ForeignLayer::AllocateTempTfLiteTensor(int tensor) {
  Operand* operand = Find(tensor);
  return Lend(operand != nullptr ? &operand->tensor : nullptr);
}

SPRAT_COLD bool PrepareForeignCustom(OpContext& op) { return ForeignLayer::Add(op, nullptr); }

}  // namespace sprat::compat
