// SHAPE and RANK, which are constants once shapes are inferred.
#include "sprat/ops/op_context.h"

namespace sprat {
namespace {

SPRAT_COLD bool SetIntegers(OpContext& op, const Shape& shape, const int32_t* values) {
  Tensor output = op.Output();
  if (!op.ExpectCounts(1, 1)) return false;
  if (output.type != DataType::kInt32 && output.type != DataType::kInt64) return op.Decline();
  void* data = op.SetShape(&output, shape) ? op.SetConstant(output) : nullptr;
  if (data == nullptr) return false;
  for (int32_t i = 0; i < output.elements(); ++i) {
    if (output.type == DataType::kInt32) {
      StoreUnaligned<int32_t>(data, i, values[i]);
    } else {
      StoreUnaligned<int64_t>(data, i, values[i]);
    }
  }
  return true;
}

}  // namespace

SPRAT_COLD bool PrepareShape(OpContext& op) {
  const Shape shape = op.Input(0).shape;
  return SetIntegers(op, Shape{1, {shape.rank}}, shape.dims);
}

SPRAT_COLD bool PrepareRank(OpContext& op) {
  const int32_t rank = op.Input(0).rank();
  return SetIntegers(op, Shape{}, &rank);
}

}  // namespace sprat
