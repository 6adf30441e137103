#include "sprat/kernels/reference/dynamic_slice.h"
#include "sprat/ops/movement/operands.h"

namespace sprat {

SPRAT_COLD bool PrepareDynamicUpdateSlice(OpContext& op) {
  Tensor input;
  Tensor output;
  const Tensor update = op.Input(1);
  const Tensor starts = op.Input(2);
  if (!ReadOperands(op, 3, &input, &output) || !ExpectMovable(op, update, output) ||
      !op.ExpectRank(update, input.rank()) || !ExpectIndices(op, starts, input.rank()) ||
      !op.SetShape(&output, input.shape)) {
    return false;
  }
  const int32_t rank = input.rank();
  for (int axis = 0; axis < rank; ++axis) {
    if (update.shape[axis] > input.shape[axis]) {
      return op.Invalid(update, SPRAT_TEXT("it is larger than the operand on axis {}"), axis);
    }
  }
  if (update.elements() == 0) return op.Alias(output, input);
  if (update.shape == input.shape) return op.Alias(output, update);

  auto* params =
      op.AddStep<UpdateSliceParams>(SPRAT_KERNEL(UpdateSlice), rank * sizeof(UpdateSliceAxis));
  if (params == nullptr) return false;
  params->bytes = static_cast<int32_t>(input.bytes());
  params->element_bytes = static_cast<int32_t>(ElementBytes(input.type));
  params->rank = rank;
  for (int axis = 0; axis < rank; ++axis) {
    StoreUnaligned(params + 1, axis, UpdateSliceAxis{input.shape[axis], update.shape[axis]});
  }
  op.Read(input, &params->input, kInPlace);
  op.Read(update, &params->update);
  BindIndices(op, starts, &params->starts);
  op.Write(output, &params->output);
  return true;
}

}  // namespace sprat
