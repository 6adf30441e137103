// TILE, BROADCAST_TO and BROADCAST_ARGS.
#include "sprat/kernels/reference/broadcast_args.h"
#include "sprat/ops/movement/operands.h"
#include "sprat/ops/movement/view.h"

namespace sprat {

SPRAT_COLD bool PrepareTile(OpContext& op) {
  Tensor input;
  Tensor output;
  const Tensor list = op.Input(1);
  if (!ReadOperands(op, 2, &input, &output) || !ExpectIndices(op, list, input.rank())) return false;
  Shape multiples{input.rank(), {}};
  for (int axis = 0; axis < Min(input.rank(), output.rank()); ++axis) {
    multiples[axis] = output.shape[axis] / Max<int32_t>(input.shape[axis], 1);
  }
  if (!ReadDimensions(op, list, &multiples)) return false;
  Shape shape = input.shape;
  for (int axis = 0; axis < shape.rank; ++axis) {
    if (multiples[axis] < 0) {
      return op.Invalid(list, SPRAT_TEXT("multiple {} is negative"), multiples[axis]);
    }
    shape[axis] = Dimension(int64_t{shape[axis]} * multiples[axis]);
  }
  if (!op.SetShape(&output, shape)) return false;
  if (output.elements() == 0) return true;
  View view(input);
  for (int axis = 0; axis < shape.rank; ++axis) {
    view.Add(multiples[axis], 0);
    view.WalkWhole(axis);
  }
  return view.CopyTo(op, output);
}

SPRAT_COLD bool PrepareBroadcastTo(OpContext& op) {
  Tensor input;
  Tensor output;
  if (!ReadOperands(op, 2, &input, &output)) return false;
  Shape shape = output.shape;
  if (!ReadDimensions(op, op.Input(1), &shape) || !op.SetShape(&output, shape)) return false;
  const int added = shape.rank - input.rank();
  if (added < 0) {
    return op.Invalid(input, SPRAT_TEXT("cannot broadcast rank {} to rank {}"), input.rank(),
                      shape.rank);
  }
  View view(input);
  for (int axis = 0; axis < shape.rank; ++axis) {
    const int32_t size = axis < added ? 1 : input.shape[axis - added];
    if (size == 1) {
      view.Add(shape[axis], 0);
    } else if (size == shape[axis]) {
      view.WalkWhole(axis - added);
    } else {
      return op.Invalid(input, SPRAT_TEXT("cannot broadcast size {} to size {}"), size,
                        shape[axis]);
    }
  }
  return view.CopyTo(op, output);
}

SPRAT_COLD bool PrepareBroadcastArgs(OpContext& op) {
  Tensor first;
  Tensor output;
  const Tensor second = op.Input(1);
  if (!ReadOperands(op, 2, &first, &output) || !ExpectIndices(op, first, kAnyLength) ||
      !op.ExpectType(second, first.type) ||
      !op.SetShape(&output, Shape{1, {Max(first.elements(), second.elements())}})) {
    return false;
  }
  auto* params = op.AddStep<BroadcastArgsParams>(SPRAT_KERNEL(BroadcastArgs));
  if (params == nullptr) return false;
  const bool first_is_longer = first.elements() >= second.elements();
  params->rank = output.elements();
  params->shorter_rank = Min(first.elements(), second.elements());
  BindIndices(op, first_is_longer ? first : second, &params->longer);
  BindIndices(op, first_is_longer ? second : first, &params->shorter);
  op.Write(output, &params->output);
  return true;
}

}  // namespace sprat
