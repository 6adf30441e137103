#include "sprat/backends/portable/ops/softmax.h"
#include "sprat/backends/dsp/kernels/rows.h"

namespace sprat {

SPRAT_COLD bool PrepareSoftmaxInt8Dsp(OpContext& op) {
  return AddTabledSoftmax(op, SPRAT_KERNEL(SoftmaxInt8Dsp));
}

}  // namespace sprat
