#include "sprat/backends/neon/kernels/conv.h"

#include "sprat/backends/neon/kernels/float_conv.h"
#include "sprat/backends/portable/ops/blocked.h"

namespace sprat {

bool PrepareConvInt8Neon(OpContext& op) {
  return blocked::Prepare(op, types::kInt8, SPRAT_KERNEL(ConvInt8Neon), blocked::Kind::kConv);
}

bool PrepareConvFloatNeon(OpContext& op) {
  return blocked::Prepare(op, types::kFloat, SPRAT_KERNEL(ConvFloatNeon), blocked::Kind::kConv);
}

bool PrepareConvHybridNeon(OpContext& op) {
  return blocked::Prepare(op, types::kHybrid, SPRAT_KERNEL(ConvHybridNeon), blocked::Kind::kConv);
}

bool PrepareDepthwiseInt8Neon(OpContext& op) {
  return blocked::Prepare(op, types::kInt8, SPRAT_KERNEL(DepthwiseInt8Neon),
                          blocked::Kind::kDepthwise);
}

bool PrepareDepthwiseFloatNeon(OpContext& op) {
  return blocked::Prepare(op, types::kFloat, SPRAT_KERNEL(DepthwiseFloatNeon),
                          blocked::Kind::kDepthwise);
}

bool PrepareDepthwiseHybridNeon(OpContext& op) {
  return blocked::Prepare(op, types::kHybrid, SPRAT_KERNEL(DepthwiseHybridNeon),
                          blocked::Kind::kDepthwise);
}

}  // namespace sprat
