#ifndef SPRAT_BACKENDS_PORTABLE_OPS_SLAB_SUM_H_
#define SPRAT_BACKENDS_PORTABLE_OPS_SLAB_SUM_H_

#include "sprat/ops/op_context.h"

namespace sprat {

// For a kernel of SlabSumParams that takes `lanes` channels at a time, and whose last lanes overlap
// the ones before.
[[nodiscard]] bool AddSlabSum(OpContext& op, Kernel kernel, int32_t lanes);

}  // namespace sprat

#endif  // SPRAT_BACKENDS_PORTABLE_OPS_SLAB_SUM_H_
