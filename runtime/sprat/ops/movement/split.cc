// SPLIT, SPLIT_V and UNPACK: each output is a slab of the input.
#include "sprat/ops/movement/operands.h"
#include "sprat/ops/movement/view.h"

namespace sprat {
namespace {

// All three have the number of outputs as their first option.
enum SplitField { kCountField, kUnpackAxisField };

SPRAT_COLD bool ExpectSplit(OpContext& op, int inputs, const Tensor& input) {
  const auto count = op.options().Get<int32_t>(kCountField);
  if (count < 1) return op.Invalid(SPRAT_TEXT("cannot split into {} parts"), count);
  if (!op.ExpectCounts(inputs, inputs, count)) return false;
  for (int32_t i = 0; i < count; ++i) {
    if (!ExpectMovable(op, input, op.Output(i))) return false;
  }
  return true;
}

SPRAT_COLD bool AddPart(OpContext& op, int index, const Shape& shape, View view) {
  Tensor output = op.Output(index);
  return op.SetShape(&output, shape) && view.CopyTo(op, output);
}

// Finds the size that a -1 among `sizes` stands for.
SPRAT_COLD bool FindRemainder(OpContext& op, const Tensor& sizes, int32_t total,
                              int32_t* remainder) {
  bool has_wildcard = false;
  *remainder = total;
  for (int32_t i = 0; i < sizes.elements(); ++i) {
    const int32_t size = sizes.IndexAt(i);
    if (size == -1 && !has_wildcard) {
      has_wildcard = true;
    } else if (size >= 0 && size <= *remainder) {
      *remainder -= size;
    } else {
      return op.Invalid(sizes, SPRAT_TEXT("size {} does not fit an axis of size {}"), size, total);
    }
  }
  return has_wildcard || *remainder == 0 ||
         op.Invalid(sizes, SPRAT_TEXT("the sizes add up to {}, not {}"), total - *remainder, total);
}

}  // namespace

SPRAT_COLD bool PrepareSplit(OpContext& op) {
  const Tensor input = op.Input(1);
  int32_t axis = 0;
  if (!ExpectSplit(op, 2, input) || !ReadAxis(op, op.Input(0), input.rank(), &axis)) return false;
  const int32_t count = op.output_count();
  Shape shape = input.shape;
  if (shape[axis] % count != 0) {
    return op.Invalid(input, SPRAT_TEXT("an axis of size {} does not split into {} equal parts"),
                      shape[axis], count);
  }
  shape[axis] /= count;
  for (int32_t i = 0; i < count; ++i) {
    if (!AddPart(op, i, shape, SlabOf(input, axis, i * shape[axis], shape[axis]))) return false;
  }
  return true;
}

SPRAT_COLD bool PrepareSplitV(OpContext& op) {
  const Tensor input = op.Input(0);
  const Tensor sizes = op.Input(1);
  int32_t axis = 0;
  int32_t remainder = 0;
  if (!ExpectSplit(op, 3, input) || !ReadAxis(op, op.Input(2), input.rank(), &axis) ||
      !ExpectKnownIndices(op, sizes, op.output_count()) ||
      !FindRemainder(op, sizes, input.shape[axis], &remainder)) {
    return false;
  }
  Shape shape = input.shape;
  int32_t start = 0;
  for (int i = 0; i < op.output_count(); ++i) {
    const int32_t size = sizes.IndexAt(i);
    shape[axis] = size < 0 ? remainder : size;
    if (!AddPart(op, i, shape, SlabOf(input, axis, start, shape[axis]))) return false;
    start += shape[axis];
  }
  return true;
}

SPRAT_COLD bool PrepareUnpack(OpContext& op) {
  const Tensor input = op.Input(0);
  auto axis = op.options().Get<int32_t>(kUnpackAxisField);
  if (!ExpectSplit(op, 1, input) || !ResolveAxis(op, input.rank(), &axis)) return false;
  const int32_t count = op.output_count();
  if (input.shape[axis] != count) {
    return op.Invalid(input, SPRAT_TEXT("an axis of size {} does not unpack into {} outputs"),
                      input.shape[axis], count);
  }
  Shape shape;
  for (int i = 0; i < input.rank(); ++i) {
    if (i != axis) shape[shape.rank++] = input.shape[i];
  }
  for (int32_t i = 0; i < count; ++i) {
    if (!AddPart(op, i, shape, SlabOf(input, axis, i, 1))) return false;
  }
  return true;
}

}  // namespace sprat
