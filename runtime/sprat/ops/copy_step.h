#ifndef SPRAT_OPS_COPY_STEP_H_
#define SPRAT_OPS_COPY_STEP_H_

#include <stdint.h>

#include "sprat/ops/op_context.h"

namespace sprat {

// Adds a step that copies contiguous bytes. The compiler removes it where it can place the two
// ranges at one address.
[[nodiscard]] bool AddCopy(OpContext& op, const Tensor& from, uint32_t from_offset,
                           const Tensor& to, uint32_t to_offset, uint32_t bytes);

[[nodiscard]] inline bool AddCopy(OpContext& op, const Tensor& from, const Tensor& to) {
  return AddCopy(op, from, 0, to, 0, to.bytes());
}

}  // namespace sprat

#endif  // SPRAT_OPS_COPY_STEP_H_
