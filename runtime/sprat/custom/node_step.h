// Describes the operator being prepared in a step's parameters, for the kernels of custom/node.h.
#ifndef SPRAT_CUSTOM_NODE_STEP_H_
#define SPRAT_CUSTOM_NODE_STEP_H_

#include "sprat/custom/node.h"
#include "sprat/ops/op_context.h"

namespace sprat {

// Sets all but `instance`, the options and `persistent_bytes`. Outside an invocation, it binds the
// constants alone. Null on failure.
NodeParams* AddNodeStep(OpContext& op, Kernel kernel, Phase phase, uint32_t scratch_bytes);

}  // namespace sprat

#endif  // SPRAT_CUSTOM_NODE_STEP_H_
