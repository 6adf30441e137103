// FILL, ZEROS_LIKE and ONE_HOT: tensors made of one or two values.
#include "sprat/kernels/reference/fill.h"
#include "sprat/kernels/reference/one_hot.h"
#include "sprat/ops/movement/operands.h"

namespace sprat {
namespace {

constexpr int kOneHotAxisField = 0;

}  // namespace

SPRAT_COLD bool PrepareFill(OpContext& op) {
  const Tensor value = op.Input(1);
  Tensor output = op.Output();
  Shape shape = output.shape;
  return op.ExpectCounts(2, 2) && ExpectMovable(op, value, output) &&
         ExpectScalar(op, value, output.type) && ReadDimensions(op, op.Input(0), &shape) &&
         op.SetShape(&output, shape) && AddFill(op, value, output);
}

SPRAT_COLD bool PrepareZerosLike(OpContext& op) {
  Tensor input;
  Tensor output;
  return ReadOperands(op, 1, &input, &output) && op.SetShape(&output, input.shape) &&
         AddClear(op, output);
}

SPRAT_COLD bool PrepareOneHot(OpContext& op) {
  const Tensor indices = op.Input(0);
  const Tensor on = op.Input(2);
  const Tensor off = op.Input(3);
  Tensor output = op.Output();
  auto axis = op.options().Get<int32_t>(kOneHotAxisField);
  if (!op.ExpectCounts(4, 4) || !ExpectMovable(op, on, output) ||
      !ExpectScalar(op, on, output.type) || !ExpectScalar(op, off, output.type) ||
      !ExpectIndices(op, indices, kAnyLength) || !ExpectIndices(op, op.Input(1), 1) ||
      !ResolveAxis(op, indices.rank() + 1, &axis)) {
    return false;
  }
  Shape depth{1, {axis < output.rank() ? output.shape[axis] : 0}};
  Shape shape = indices.shape;
  if (!ReadDimensions(op, op.Input(1), &depth) || !InsertDimension(op, axis, depth[0], &shape) ||
      !op.SetShape(&output, shape)) {
    return false;
  }
  auto* params = op.AddStep<OneHotParams>(SPRAT_KERNEL(OneHot));
  if (params == nullptr) return false;
  params->outer = shape.Product(0, axis);
  params->depth = depth[0];
  params->inner = shape.Product(axis + 1, shape.rank);
  BindIndices(op, indices, &params->indices);
  op.Read(on, &params->on);
  BindFillValue(op, off, output, &params->off);
  op.Write(output, &params->output);
  return true;
}

}  // namespace sprat
