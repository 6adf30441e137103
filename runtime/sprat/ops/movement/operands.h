// How the data-movement operators read, check and bind their operands. As in OpContext, a function
// that returns false has recorded why.
#ifndef SPRAT_OPS_MOVEMENT_OPERANDS_H_
#define SPRAT_OPS_MOVEMENT_OPERANDS_H_

#include <stdint.h>

#include "sprat/kernels/reference/fill.h"
#include "sprat/kernels/reference/indices.h"
#include "sprat/ops/op_context.h"

namespace sprat {

// These operators go by element size, so they take every type of 1 to 8 bytes. Declines any other,
// and a pair of different types.
[[nodiscard]] bool ExpectMovable(OpContext& op, const Tensor& input, const Tensor& output);

// For an operator of `inputs` inputs whose only output is made of the elements of the first.
[[nodiscard]] bool ReadOperands(OpContext& op, int inputs, Tensor* input, Tensor* output);

// Whether prepare may read all its elements.
inline bool IsKnown(const Tensor& tensor) { return tensor.constant() || tensor.elements() == 0; }

// A `count` for the two functions below.
inline constexpr int32_t kAnyLength = -1;

// An int32 or int64 tensor of `count` elements.
[[nodiscard]] bool ExpectIndices(OpContext& op, const Tensor& tensor, int32_t count);
[[nodiscard]] bool ExpectKnownIndices(OpContext& op, const Tensor& tensor, int32_t count);

// One element of `type`.
[[nodiscard]] bool ExpectScalar(OpContext& op, const Tensor& tensor, DataType type);

// Puts `*axis`, which may count from the end, into [0, rank).
[[nodiscard]] bool ResolveAxis(OpContext& op, int32_t rank, int32_t* axis);
// The same for an axis that is a constant tensor.
[[nodiscard]] bool ReadAxis(OpContext& op, const Tensor& tensor, int32_t rank, int32_t* axis);

// These refuse a rank above the limit.
[[nodiscard]] bool InsertDimension(OpContext& op, int32_t axis, int32_t dimension, Shape* shape);
[[nodiscard]] bool AppendDimension(OpContext& op, int32_t dimension, Shape* shape);

// Appends the dimensions of `from` that start at `first_axis`.
[[nodiscard]] bool AppendDimensions(OpContext& op, const Shape& from, int first_axis, Shape* shape);

// A computed size, saturated so that SetShape refuses it if it is too large.
inline int32_t Dimension(int64_t size) {
  return static_cast<int32_t>(Clamp<int64_t>(size, -1, INT32_MAX));
}

// The bytes of a slice in which the axes before `axis` are fixed.
inline int32_t SliceBytes(const Tensor& tensor, int axis) {
  return tensor.shape.Product(axis, tensor.rank()) *
         static_cast<int32_t>(ElementBytes(tensor.type));
}

// Reads the dimensions that the tensor `list` holds. If its data comes only at run time, `*shape`
// keeps the guess that it came with, and a step checks that; `wildcards` entries may then be -1.
[[nodiscard]] bool ReadDimensions(OpContext& op, const Tensor& list, Shape* shape,
                                  int32_t wildcards = 0);

// These fill a member of the newest step's parameters.
void BindIndices(OpContext& op, const Tensor& tensor, Indices* indices);
// An absent `scalar` stands for the real number zero in `output`'s type.
void BindFillValue(OpContext& op, const Tensor& scalar, const Tensor& output, FillValue* value);

// Adds a step that sets every element of `output` to such a value.
[[nodiscard]] bool AddFill(OpContext& op, const Tensor& scalar, const Tensor& output);
// The same for a stored zero, whatever the zero point.
[[nodiscard]] bool AddClear(OpContext& op, Tensor output);

}  // namespace sprat

#endif  // SPRAT_OPS_MOVEMENT_OPERANDS_H_
