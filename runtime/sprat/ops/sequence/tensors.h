// The checks on tensors that the operators of this folder share.
#ifndef SPRAT_OPS_SEQUENCE_TENSORS_H_
#define SPRAT_OPS_SEQUENCE_TENSORS_H_

#include <stdint.h>

#include "sprat/ops/op_context.h"

namespace sprat {

// A stand-in for an intermediate result that the model has no tensor for. `scale` must outlive it.
Tensor SymmetricTensor(DataType type, const float* scale);

// Checks that the tensor is a matrix of this size.
[[nodiscard]] bool ExpectMatrix(OpContext& op, const Tensor& tensor, int32_t rows, int32_t columns);

// Checks that the tensor is a variable of this type and size, and quantized unless it is a float.
[[nodiscard]] bool ExpectState(OpContext& op, const Tensor& tensor, DataType type,
                               int64_t elements);

// As OpContext::ExpectQuantized, but passes a float tensor.
[[nodiscard]] bool ExpectActivation(OpContext& op, const Tensor& tensor);

}  // namespace sprat

#endif  // SPRAT_OPS_SEQUENCE_TENSORS_H_
