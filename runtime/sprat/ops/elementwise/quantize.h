#ifndef SPRAT_OPS_ELEMENTWISE_QUANTIZE_H_
#define SPRAT_OPS_ELEMENTWISE_QUANTIZE_H_

#include "sprat/ops/elementwise/type_set.h"
#include "sprat/ops/op_context.h"

namespace sprat {

// QUANTIZE from float32 to one of `types`, for a kernel of QuantizeParams.
[[nodiscard]] bool AddQuantizeStep(OpContext& op, TypeSet types, Kernel kernel);

}  // namespace sprat

#endif  // SPRAT_OPS_ELEMENTWISE_QUANTIZE_H_
