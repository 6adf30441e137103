#include "sprat/ops/movement/view.h"

#include "sprat/ops/copy_step.h"

namespace sprat {

SPRAT_COLD void View::Walk(int axis, int32_t count, int32_t start, int32_t step) {
  const int32_t stride = tensor_.shape.Product(axis + 1, tensor_.rank());
  // An empty walk may start at the axis's end, and such offsets could add up past 31 bits.
  if (count > 0) Skip(start * stride);
  if (count > 1) Add(count, step * stride);
}

SPRAT_COLD void View::Add(int32_t count, int32_t stride) {
  if (count <= 1 || tensor_.elements() == 0) return;
  stride *= element_bytes();
  if (layout_.rank > 0 && axes_[layout_.rank - 1].stride == count * stride) {
    count *= axes_[--layout_.rank].count;
  }
  axes_[layout_.rank++] = {count, stride};
}

SPRAT_COLD void View::Finish() {
  if (layout_.run_bytes != 0) return;
  layout_.run_bytes = element_bytes();
  if (layout_.rank > 0 && axes_[layout_.rank - 1].stride == layout_.run_bytes) {
    layout_.run_bytes *= axes_[--layout_.rank].count;
  }
  if (layout_.rank == 0) axes_[layout_.rank++] = {1, layout_.run_bytes};
}

SPRAT_COLD void View::Store(ViewLayout* layout, void* axes) const {
  *layout = layout_;
  __builtin_memcpy(axes, axes_, layout_.rank * sizeof(ViewAxis));
}

SPRAT_COLD int32_t View::End() const {
  int32_t end = layout_.offset + layout_.run_bytes;
  for (int32_t i = 0; i < layout_.rank; ++i) end += (axes_[i].count - 1) * axes_[i].stride;
  return end;
}

SPRAT_COLD bool View::Ascends() const {
  int32_t extent = layout_.run_bytes;
  for (int32_t i = layout_.rank - 1; i >= 0; --i) {
    if (axes_[i].stride < extent) return false;
    extent += (axes_[i].count - 1) * axes_[i].stride;
  }
  return true;
}

SPRAT_COLD bool View::CopyTo(OpContext& op, const Tensor& dense) {
  if (dense.elements() == 0) return true;
  Finish();
  if (IsContiguous()) return op.Alias(dense, tensor_, static_cast<uint32_t>(layout_.offset));
  auto* params = AddStep<StridedCopyParams>(op, SPRAT_KERNEL(StridedRead));
  if (params == nullptr) return false;
  op.Read(tensor_, &params->input, Ascends() ? kInPlace : kNoOverlap);
  op.Write(dense, &params->output);
  return true;
}

SPRAT_COLD bool View::CopyFrom(OpContext& op, const Tensor& dense) {
  if (dense.bytes() == tensor_.bytes()) return op.Alias(tensor_, dense);
  if (dense.elements() == 0) return true;
  Finish();
  const auto offset = static_cast<uint32_t>(layout_.offset);
  if (IsContiguous()) return AddCopy(op, dense, 0, tensor_, offset, dense.bytes());
  auto* params = AddStep<StridedCopyParams>(op, SPRAT_KERNEL(StridedWrite));
  if (params == nullptr) return false;
  params->layout.offset = 0;
  op.Read(dense, &params->input);
  op.WritePart(tensor_, offset, static_cast<uint32_t>(End()) - offset, &params->output);
  return true;
}

SPRAT_COLD View SlabOf(const Tensor& tensor, int axis, int32_t start, int32_t count) {
  View view(tensor);
  for (int i = 0; i < tensor.rank(); ++i) {
    view.Walk(i, i == axis ? count : tensor.shape[i], i == axis ? start : 0);
  }
  return view;
}

}  // namespace sprat
