#ifndef SPRAT_BACKENDS_PORTABLE_OPS_BLOCKED_H_
#define SPRAT_BACKENDS_PORTABLE_OPS_BLOCKED_H_

#include "sprat/backends/descriptor.h"
#include "sprat/ops/op_context.h"

namespace sprat::blocked {

enum class Kind : uint8_t { kConv, kDepthwise };

// Packs an int8, float or hybrid convolution for kernels/blocked.h.
[[nodiscard]] bool Prepare(OpContext& op, const LayerTypes& types, Kernel kernel, Kind kind);

}  // namespace sprat::blocked

#endif  // SPRAT_BACKENDS_PORTABLE_OPS_BLOCKED_H_
