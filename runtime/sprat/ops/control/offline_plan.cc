// OfflineMemoryAllocation: words that give a version, a subgraph count, a tensor count, and then an
// offset or -1 for each tensor of each subgraph. The loader calls this after each operator, and it
// pins that operator's tensors. The planner checks that they do not collide.
#include "sprat/load/loader.h"

namespace sprat {
namespace {

constexpr uint32_t kHeaderWords = 3;

SPRAT_COLD bool FindOffsets(OpContext& op, Vector<int32_t>* offsets) {
  const Model& model = op.model();
  const Bytes metadata = model.FindMetadata(kOfflinePlanName);
  uint32_t first = 0;
  uint32_t total = 0;
  for (uint32_t s = 0; s < model.subgraph_count(); ++s) {
    if (s == op.subgraph().index) first = total;
    total += model.subgraph(s).tensor_count();
  }
  if (metadata.size() / 4 < kHeaderWords + total ||
      LoadUnaligned<uint32_t>(metadata.data(), kHeaderWords - 1) != total) {
    return op.Invalid(SPRAT_TEXT("the offline memory plan does not list the model's {} tensors"),
                      static_cast<int32_t>(total));
  }
  *offsets = {metadata.data() + 4 * (kHeaderWords + first), op.subgraph().view.tensor_count()};
  return true;
}

SPRAT_COLD bool Pin(OpContext& op, const Tensor& tensor, Vector<int32_t> offsets) {
  if (!tensor.present()) return true;
  const int32_t offset = offsets[static_cast<uint32_t>(tensor.index)];
  const TensorRecord& record = op.loader().tensors().record(tensor);
  if (offset == -1 || !record.in_buffer()) return true;
  Buffer& buffer = op.loader().program().buffer(record.buffer);
  if (offset < 0 || offset % static_cast<int32_t>(kBufferAlignment) != 0 ||
      static_cast<uint32_t>(offset) > kMaxTensorBytes) {
    return op.Invalid(tensor,
                      SPRAT_TEXT("its offline offset {} is out of range or not a multiple of {}"),
                      offset, kBufferAlignment);
  }
  if (buffer.stage == Buffer::Stage::kWaiting && buffer.kind != BufferKind::kState) {
    buffer.stage = Buffer::Stage::kPinned;
    buffer.position = offset;
  }
  // An NPU's compiler nests that operator's tensors in one another on purpose.
  if (buffer.pinned() && op.code() == Op::kCustom && op.user_data() != nullptr) {
    buffer.stage = Buffer::Stage::kNested;
  }
  return true;
}

}  // namespace

SPRAT_COLD bool PrepareOfflinePlan(OpContext& op) {
  Vector<int32_t> offsets;
  if (!FindOffsets(op, &offsets)) return false;
  // A called subgraph's inputs are its caller's tensors.
  for (int i = 0; op.subgraph().caller == nullptr && i < op.input_count(); ++i) {
    if (!Pin(op, op.Input(i), offsets)) return false;
  }
  for (int i = 0; i < op.output_count(); ++i) {
    if (!Pin(op, op.Output(i), offsets)) return false;
  }
  return true;
}

}  // namespace sprat
