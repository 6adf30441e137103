#include "sprat/ops/sequence/tensors.h"

namespace sprat {

SPRAT_COLD Tensor SymmetricTensor(DataType type, const float* scale) {
  Tensor tensor;
  tensor.type = type;
  tensor.quantization.scales = Vector<float>(scale, 1);
  return tensor;
}

SPRAT_COLD bool ExpectMatrix(OpContext& op, const Tensor& tensor, int32_t rows, int32_t columns) {
  if (tensor.shape == Shape{2, {rows, columns}}) return true;
  return op.Invalid(tensor, SPRAT_TEXT("must have the shape ({}, {})"), rows, columns);
}

SPRAT_COLD bool ExpectState(OpContext& op, const Tensor& tensor, DataType type, int64_t elements) {
  if (!tensor.variable) return op.Invalid(tensor, SPRAT_TEXT("a state must be a variable tensor"));
  if (tensor.elements() != elements) {
    return op.Invalid(tensor, SPRAT_TEXT("a state of {} values, where the layer needs {}"),
                      tensor.elements(), static_cast<int32_t>(Min<int64_t>(elements, INT32_MAX)));
  }
  return op.ExpectType(tensor, type) && ExpectActivation(op, tensor);
}

SPRAT_COLD bool ExpectActivation(OpContext& op, const Tensor& tensor) {
  return tensor.type == DataType::kFloat32 || op.ExpectQuantized(tensor);
}

}  // namespace sprat
