// All of a pool's prepare, for a kernel that takes the parameters of kernels/reference/pool.h and
// finishes one pixel at a time.
#ifndef SPRAT_OPS_LAYERS_POOL_H_
#define SPRAT_OPS_LAYERS_POOL_H_

#include "sprat/ops/op_context.h"

namespace sprat {

[[nodiscard]] bool AddFloatPool(OpContext& op, Kernel kernel);
[[nodiscard]] bool AddQuantizedPool(OpContext& op, DataType type, Kernel kernel);

}  // namespace sprat

#endif  // SPRAT_OPS_LAYERS_POOL_H_
