#include "sprat/compat/subgraph_calls.h"

#include "sprat/compat/convert.h"
#include "sprat/compat/host.h"
#include "sprat/ops/control/call.h"
#include "sprat/ops/copy_step.h"

namespace sprat::compat {

// An input or output of a callee, in a buffer that is the kernel's for the whole invocation.
struct SubgraphCalls::Crossing {
  TfLiteEvalTensor view;
  const Ref* address;
  uint32_t record;
};

struct SubgraphCalls::Callee {
  // The inputs, and then the outputs.
  Crossing* crossings() { return reinterpret_cast<Crossing*>(this + 1); }

  Callee* next;
  int subgraph;
  int inputs;
  int count;
  uint32_t first_step;
  uint32_t end_step;
};

SPRAT_COLD void KeepLive(OpContext& op, const Tensor& tensor) {
  if (!tensor.present() || tensor.constant()) return;
  const TensorRecord& record = op.loader().tensors().record(tensor);
  if (record.in_buffer()) op.loader().program().KeepLive(record.buffer);
}

// With its stored type and shape, and no value.
SPRAT_COLD Tensor SubgraphCalls::TensorOf(const Callee& callee, int position) const {
  const SubgraphView view = op_->model().subgraph(static_cast<uint32_t>(callee.subgraph));
  const int32_t index = position < callee.inputs
                            ? view.inputs()[static_cast<uint32_t>(position)]
                            : view.outputs()[static_cast<uint32_t>(position - callee.inputs)];
  const TensorView stored = view.tensor(static_cast<uint32_t>(index));
  Tensor tensor;
  tensor.type = stored.type();
  // The loader refuses a bad shape when it comes to the subgraph.
  if (!ReadStoredShape(stored, &tensor.shape)) tensor.shape = Shape();
  return tensor;
}

SPRAT_COLD SubgraphCalls::Callee* SubgraphCalls::Add(int subgraph) {
  Workspace& workspace = op_->loader().program().workspace();
  const SubgraphView view = op_->model().subgraph(static_cast<uint32_t>(subgraph));
  const uint32_t count = view.inputs().size() + view.outputs().size();
  auto* callee = static_cast<Callee*>(
      workspace.AddLasting(sizeof(Callee) + uint64_t{count} * sizeof(Crossing), alignof(Callee)));
  if (callee == nullptr) return nullptr;
  *callee = {callees_, subgraph, static_cast<int>(view.inputs().size()), static_cast<int>(count),
             0,        0};
  for (int i = 0; i < callee->count; ++i) {
    const Tensor tensor = TensorOf(*callee, i);
    void* memory = workspace.AddLasting(DescriptionBytes(tensor, kMaxRank), alignof(void*));
    if (memory == nullptr) return nullptr;
    callee->crossings()[i].view = EvalView(Describe(tensor, memory));
  }
  return callees_ = callee;
}

SubgraphCalls::Callee* SubgraphCalls::Find(int subgraph) {
  for (Callee* callee = callees_; callee != nullptr; callee = callee->next) {
    if (callee->subgraph == subgraph) return callee;
  }
  const bool exists = subgraph >= 0 && subgraph < count_;
  if (exists && op_ != nullptr) return Add(subgraph);
  MicroPrintf("a kernel cannot use subgraph %d: %s", subgraph,
              exists ? "its prepare must name it, with NumSubgraphInputs for instance"
                     : "the model has fewer");
  return nullptr;
}

SPRAT_COLD uint32_t SubgraphCalls::tensor_count() const {
  uint32_t count = 0;
  for (const Callee* callee = callees_; callee != nullptr; callee = callee->next) {
    count += static_cast<uint32_t>(callee->count);
  }
  return count;
}

SPRAT_COLD bool SubgraphCalls::Inline(Callee& callee) {
  Call call(*op_);
  if (!call.Open(callee.subgraph, callee.inputs, callee.count - callee.inputs)) return false;
  callee.first_step = AddLabel(*op_);
  const auto buffer_of = [&](int position) {
    Tensor tensor = TensorOf(callee, position);
    tensor.record = callee.crossings()[position].record;
    return tensor;
  };
  for (int i = 0; i < callee.inputs; ++i) {
    if (!call.Pass(i, buffer_of(i))) return false;
  }
  if (!call.Inline()) return false;
  for (int i = callee.inputs; i < callee.count; ++i) {
    const Tensor result = call.Result(i - callee.inputs);
    if (result.bytes() != buffer_of(i).bytes()) {
      return op_->Invalid(SPRAT_TEXT("output {} of subgraph {} does not have its stored size"),
                          i - callee.inputs, callee.subgraph);
    }
    if (!AddCopy(*op_, result, buffer_of(i))) return false;
  }
  callee.end_step = AddLabel(*op_);
  return !op_->loader().failed();
}

SPRAT_COLD bool SubgraphCalls::AddSteps(Ref* slots, JumpParams* past) {
  for (Callee* callee = callees_; callee != nullptr; callee = callee->next) {
    for (int i = 0; i < callee->count; ++i) {
      const Tensor like = TensorOf(*callee, i);
      if (ElementBits(like.type) == 0) {
        return op_->Unsupported(SPRAT_TEXT("a custom kernel cannot pass a {type} to subgraph {}"),
                                static_cast<int32_t>(like.type), callee->subgraph);
      }
      const Tensor buffer = op_->AddTemporary(like.type, like.shape);
      if (!buffer.present()) return false;
      callee->crossings()[i].record = buffer.record;
      callee->crossings()[i].address = slots;
      op_->Write(buffer, slots++);
    }
  }
  for (Callee* callee = callees_; callee != nullptr; callee = callee->next) {
    if (op_->loader().failed() || !Inline(*callee)) return false;
    past->target = callee->end_step;
  }
  for (Callee* callee = callees_; callee != nullptr; callee = callee->next) {
    for (int i = 0; i < callee->count; ++i) {
      Tensor buffer;
      buffer.record = callee->crossings()[i].record;
      KeepLive(*op_, buffer);
    }
  }
  return true;
}

void SubgraphCalls::Locate(const Memory& memory) {
  memory_ = &memory;
  for (Callee* callee = callees_; callee != nullptr; callee = callee->next) {
    for (int i = 0; i < callee->count; ++i) {
      Crossing& crossing = callee->crossings()[i];
      crossing.view.data.data = memory.Resolve(*crossing.address);
    }
  }
}

size_t SubgraphCalls::NumSubgraphInputs(int subgraph) {
  const Callee* callee = Find(subgraph);
  return callee != nullptr ? static_cast<size_t>(callee->inputs) : 0;
}

size_t SubgraphCalls::NumSubgraphOutputs(int subgraph) {
  const Callee* callee = Find(subgraph);
  return callee != nullptr ? static_cast<size_t>(callee->count - callee->inputs) : 0;
}

TfLiteEvalTensor* SubgraphCalls::GetSubgraphInput(int subgraph, int index) {
  Callee* callee = Find(subgraph);
  if (callee == nullptr || index < 0 || index >= callee->inputs) return nullptr;
  return &callee->crossings()[index].view;
}

TfLiteEvalTensor* SubgraphCalls::GetSubgraphOutput(int subgraph, int index) {
  Callee* callee = Find(subgraph);
  if (callee == nullptr || index < 0 || index >= callee->count - callee->inputs) return nullptr;
  return &callee->crossings()[callee->inputs + index].view;
}

TfLiteStatus SubgraphCalls::InvokeSubgraph(int subgraph) {
  TF_LITE_ENSURE_MSG(this, memory_ != nullptr, "a kernel can run a subgraph in its invoke only");
  const Callee* callee = Find(subgraph);
  if (callee == nullptr) return kTfLiteError;
  for (uint32_t at = callee->first_step; at != callee->end_step;) {
    const auto* step = reinterpret_cast<const StepRecord*>(memory_->base[kPersistentRegion] + at);
    const Code code = step->kernel.get()(Step(step + 1, *memory_));
    if (code == Code::kNotReady) return tflite::kTfLiteAbort;
    if (code != Code::kOk && code != kJump) {
      Status failure = Failure(code, nullptr);
      failure.subgraph = step->subgraph;
      failure.op_index = step->op_index;
      LogStatus(failure);
      return kTfLiteError;
    }
    at = code == kJump ? reinterpret_cast<const JumpParams*>(step + 1)->target : step->next;
  }
  return kTfLiteOk;
}

}  // namespace sprat::compat
