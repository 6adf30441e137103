#ifndef SPRAT_OPS_MODEL_BYTES_H_
#define SPRAT_OPS_MODEL_BYTES_H_

#include "sprat/ops/op_context.h"

namespace sprat {

// As OpContext::Read, for bytes of the model that are no tensor's data. They may be unaligned.
void BindModelBytes(OpContext& op, Bytes bytes, Ref* slot);

}  // namespace sprat

#endif  // SPRAT_OPS_MODEL_BYTES_H_
