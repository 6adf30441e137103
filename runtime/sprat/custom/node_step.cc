#include "sprat/custom/node_step.h"

#include "sprat/ops/model_bytes.h"

namespace sprat {
namespace {

template <typename T>
void BindVector(OpContext& op, Vector<T> values, Ref* slot, uint32_t* count) {
  *count = values.size();
  if (values.empty()) return;
  BindModelBytes(op, Bytes(static_cast<const uint8_t*>(values.data()), values.size() * sizeof(T)),
                 slot);
}

SPRAT_COLD void Describe(OpContext& op, const Tensor& tensor, bool is_output, Phase phase,
                         NodeTensor* out) {
  if (!tensor.present()) return;
  out->present = true;
  out->constant = tensor.constant();
  out->writable = is_output || tensor.variable;
  out->type = tensor.type;
  out->shape = tensor.shape;
  out->axis = tensor.quantization.axis;
  BindVector(op, tensor.quantization.scales, &out->scales, &out->scale_count);
  BindVector(op, tensor.quantization.zero_points, &out->zero_points, &out->zero_point_count);
  if (phase != Phase::kInvoke && !tensor.constant()) return;
  if (is_output) {
    op.Write(tensor, &out->data);
  } else if (tensor.variable) {
    op.Update(tensor, &out->data);
  } else {
    op.Read(tensor, &out->data);
  }
}

}  // namespace

SPRAT_COLD NodeParams* AddNodeStep(OpContext& op, Kernel kernel, Phase phase,
                                   uint32_t scratch_bytes) {
  const int inputs = op.input_count();
  const int outputs = op.output_count();
  auto* p = op.AddStep<NodeParams>(
      kernel, static_cast<uint32_t>(inputs + outputs) * sizeof(NodeTensor), phase);
  if (p == nullptr) return nullptr;
  p->input_count = inputs;
  p->output_count = outputs;
  p->scratch_bytes = scratch_bytes;
  auto* tensors = reinterpret_cast<NodeTensor*>(p + 1);
  for (int i = 0; i < inputs; ++i) Describe(op, op.Input(i), false, phase, tensors++);
  for (int i = 0; i < outputs; ++i) Describe(op, op.Output(i), true, phase, tensors++);
  if (phase == Phase::kInvoke && scratch_bytes > 0) {
    op.AddScratch(uint64_t{scratch_bytes} + kNodeAlignmentSlack, &p->scratch);
  }
  return p;
}

}  // namespace sprat
