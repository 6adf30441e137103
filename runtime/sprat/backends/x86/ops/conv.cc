#include "sprat/backends/x86/kernels/conv.h"

#include "sprat/backends/portable/ops/blocked.h"
#include "sprat/backends/x86/kernels/float_conv.h"

namespace sprat {

bool PrepareConvInt8X86(OpContext& op) {
  return blocked::Prepare(op, types::kInt8, SPRAT_KERNEL(ConvInt8X86), blocked::Kind::kConv);
}

bool PrepareConvFloatX86(OpContext& op) {
  return blocked::Prepare(op, types::kFloat, SPRAT_KERNEL(ConvFloatX86), blocked::Kind::kConv);
}

bool PrepareConvHybridX86(OpContext& op) {
  return blocked::Prepare(op, types::kHybrid, SPRAT_KERNEL(ConvHybridX86), blocked::Kind::kConv);
}

bool PrepareDepthwiseInt8X86(OpContext& op) {
  return blocked::Prepare(op, types::kInt8, SPRAT_KERNEL(DepthwiseInt8X86),
                          blocked::Kind::kDepthwise);
}

bool PrepareDepthwiseFloatX86(OpContext& op) {
  return blocked::Prepare(op, types::kFloat, SPRAT_KERNEL(DepthwiseFloatX86),
                          blocked::Kind::kDepthwise);
}

bool PrepareDepthwiseHybridX86(OpContext& op) {
  return blocked::Prepare(op, types::kHybrid, SPRAT_KERNEL(DepthwiseHybridX86),
                          blocked::Kind::kDepthwise);
}

}  // namespace sprat
