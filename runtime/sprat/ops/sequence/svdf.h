#ifndef SPRAT_OPS_SEQUENCE_SVDF_H_
#define SPRAT_OPS_SEQUENCE_SVDF_H_

#include "sprat/ops/op_context.h"
#include "sprat/ops/weighted_sum.h"

namespace sprat {

// All of SVDF's prepare, for a kernel that takes SvdfParams.
// `form.weights` is the type of the time weights, and in a quantized layer of the state too.
[[nodiscard]] bool AddSvdf(OpContext& op, const LayerForm& form);

}  // namespace sprat

#endif  // SPRAT_OPS_SEQUENCE_SVDF_H_
