#ifndef SPRAT_OPS_SEQUENCE_BATCH_MATMUL_H_
#define SPRAT_OPS_SEQUENCE_BATCH_MATMUL_H_

#include "sprat/kernels/reference/batch_matmul.h"
#include "sprat/ops/op_context.h"
#include "sprat/ops/weighted_sum.h"

namespace sprat {

// All of BATCH_MATMUL's prepare. Returns the new step's parameters; null if it declined or failed.
[[nodiscard]] BatchMatmulParams* AddBatchMatmul(OpContext& op, const LayerForm& form);

}  // namespace sprat

#endif  // SPRAT_OPS_SEQUENCE_BATCH_MATMUL_H_
