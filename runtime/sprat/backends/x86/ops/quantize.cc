#include "sprat/backends/x86/kernels/quantize.h"

#include "sprat/ops/elementwise/quantize.h"

namespace sprat {

SPRAT_COLD bool PrepareQuantizeFloatX86(OpContext& op) {
  if (op.Output().quantization.per_channel()) return op.Decline();
  return AddQuantizeStep(op, kByteTypes, SPRAT_KERNEL(QuantizeFloatX86));
}

}  // namespace sprat
