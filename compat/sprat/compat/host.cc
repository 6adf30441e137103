#include "sprat/compat/host.h"

#include "sprat/compat/convert.h"
#include "sprat/load/loader.h"
#include "sprat/status_text.h"

namespace sprat::compat {
namespace {

struct KeepParams {
  PointerSlot<TfLiteEvalTensor*> view;
  Ref value;
  Ref copy;
  uint32_t bytes;
};

Code KeepTensor(Step step) {
  const auto& p = step.params<KeepParams>();
  p.view.get()->data.data = memcpy(step.Out(p.copy), step.In(p.value), p.bytes);
  return Code::kOk;
}

}  // namespace

void LogStatus(const Status& status) {
  char text[240];
  MicroPrintf("%s", FormatStatus(status, text));
}

struct Host::Kept {
  Kept* next;
  int32_t subgraph;
  int32_t tensor;
  TfLiteEvalTensor view;
};

TfLiteEvalTensor* Host::FindKept(int subgraph, int tensor) const {
  for (Kept* kept = kept_; kept != nullptr; kept = kept->next) {
    if (kept->subgraph == subgraph && kept->tensor == tensor) return &kept->view;
  }
  return nullptr;
}

SPRAT_COLD void Host::OnDiagnostic(Severity severity, const Status& status) {
  if (severity == Severity::kError) LogStatus(status);
}

SPRAT_COLD void Host::Keep(OpContext& op, const Tensor& tensor) {
  if (!tensor.present() || ElementBits(tensor.type) == 0) return;
  if (FindKept(op.subgraph_index(), tensor.index) != nullptr) return;
  auto* kept = static_cast<Kept*>(op.loader().program().workspace().AddLasting(
      sizeof(Kept) + DescriptionBytes(tensor, tensor.rank()), alignof(Kept)));
  if (kept == nullptr) return;
  *kept = {kept_, op.subgraph_index(), tensor.index, EvalView(Describe(tensor, kept + 1))};
  kept_ = kept;
  if (tensor.constant() || tensor.bytes() == 0) return;
  auto* p = op.AddStep<KeepParams>(SPRAT_KERNEL(KeepTensor));
  if (p == nullptr) return;
  p->view.set(&kept->view);
  p->bytes = tensor.bytes();
  op.Read(tensor, &p->value);
  op.AddState(p->bytes, &p->copy);
}

SPRAT_COLD void Host::OnOperatorPrepared(OpContext& op, const Registration& /*chosen*/) {
  if (!keep_tensors) return;
  for (int i = 0; i < op.input_count(); ++i) Keep(op, op.Input(i));
  for (int i = 0; i < op.output_count(); ++i) Keep(op, op.Output(i));
}

void Host::OnStepBegin(const StepInfo& step) {
  if (profiler == nullptr) return;
  if (step.subgraph == event_subgraph_ && step.op_index == event_operator_) return;
  EndEvent();
  const OperatorView op = model_.subgraph(static_cast<uint32_t>(step.subgraph))
                              .op(static_cast<uint32_t>(step.op_index));
  const OperatorCodeView code = model_.operator_code(op.code_index());
  const char* tag =
      code.op() == Op::kCustom ? TerminatedText(model_, code.custom_name()) : OpName(code.op());
  event_subgraph_ = step.subgraph;
  event_operator_ = step.op_index;
  event_ = profiler->BeginEvent(tag != nullptr ? tag : "");
}

void Host::EndEvent() {
  if (event_subgraph_ >= 0) profiler->EndEvent(event_);
  event_subgraph_ = -1;
}

}  // namespace sprat::compat
