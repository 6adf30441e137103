#include "sprat/ops/control/call.h"

#include "sprat/kernels/reference/jump.h"

namespace sprat {
namespace {

// Converters store no shape, or a placeholder, where they do not know it.
bool HasFixedShape(const TensorView& tensor) {
  const Vector<int32_t> signature = tensor.shape_signature();
  for (uint32_t i = 0; i < signature.size(); ++i) {
    if (signature[i] < 0) return false;
  }
  return !tensor.shape().empty();
}

}  // namespace

SPRAT_COLD bool Call::Open(int32_t subgraph, int inputs, int outputs) {
  op_.loader().Weaken(Loader::Purity::kImpure);
  if (!op_.loader().Instantiate(subgraph, &op_.subgraph(), &subgraph_)) return false;
  if (static_cast<int>(subgraph_.view.inputs().size()) != inputs) {
    return op_.Invalid(SPRAT_TEXT("subgraph {} must take {} inputs"), subgraph, inputs);
  }
  return static_cast<int>(subgraph_.view.outputs().size()) == outputs ||
         op_.Invalid(SPRAT_TEXT("subgraph {} must return {} outputs"), subgraph, outputs);
}

SPRAT_COLD bool Call::Pass(int index, const Tensor& value) {
  TensorStore& tensors = op_.loader().tensors();
  const int32_t position = subgraph_.view.inputs()[static_cast<uint32_t>(index)];
  const auto callee = static_cast<int32_t>(subgraph_.index);
  if (!op_.loader().Claim(subgraph_, position)) return false;
  Tensor input = tensors.Get(subgraph_, position);
  if (input.type != value.type || input.variable) {
    return op_.Invalid(value, SPRAT_TEXT("its type is not that of input {} of subgraph {}"), index,
                       callee);
  }
  if (input.elements() != value.elements() &&
      HasFixedShape(subgraph_.view.tensor(static_cast<uint32_t>(position)))) {
    return op_.Invalid(value, SPRAT_TEXT("its size is not that of input {} of subgraph {}"), index,
                       callee);
  }
  tensors.Share(input, value);
  return tensors.SetShape(&input, value.shape);
}

SPRAT_COLD bool Call::Inline() {
  start_ = op_.loader().program().workspace().temporary_bytes();
  return op_.loader().AddOperators(subgraph_);
}

SPRAT_COLD Tensor Call::Result(int index) const {
  return op_.loader().tensors().Get(subgraph_,
                                    subgraph_.view.outputs()[static_cast<uint32_t>(index)]);
}

SPRAT_COLD bool Call::ReturnsItsInput(int index) const {
  const auto position = static_cast<uint32_t>(index);
  return subgraph_.view.outputs()[position] == subgraph_.view.inputs()[position];
}

SPRAT_COLD Handle Call::SoleBuffer(const Tensor& result) const {
  const TensorRecord& record = op_.loader().tensors().record(result);
  if (record.buffer <= start_ || record.offset != 0) return 0;
  const Buffer& buffer = op_.loader().program().buffer(record.buffer);
  const bool own = !op_.loader().has_offline_plan() && buffer.kind == BufferKind::kActivation &&
                   buffer.stage == Buffer::Stage::kWaiting &&
                   buffer.bytes == RoundUp(result.bytes(), kBufferAlignment);
  return own ? record.buffer : 0;
}

SPRAT_COLD Handle Call::OwnBuffer(int index) const {
  const Handle buffer = SoleBuffer(Result(index));
  const Vector<int32_t> outputs = subgraph_.view.outputs();
  for (uint32_t i = 0; buffer != 0 && i < static_cast<uint32_t>(index); ++i) {
    const Handle earlier = TensorStore::HandleOf(subgraph_, outputs[i]);
    if (op_.loader().tensors().record(earlier).buffer == buffer) return 0;
  }
  return buffer;
}

SPRAT_COLD uint32_t AddLabel(OpContext& op) {
  const auto* params = op.AddStep<uint8_t>(SPRAT_KERNEL(Label));
  return params != nullptr ? op.loader().program().StepId(params) : 0;
}

SPRAT_COLD bool ExpectCondition(OpContext& op, const Tensor& condition) {
  return op.ExpectType(condition, DataType::kBool) &&
         (condition.elements() == 1 ||
          op.Invalid(condition, SPRAT_TEXT("the condition has {} elements, not one"),
                     condition.elements()));
}

}  // namespace sprat
