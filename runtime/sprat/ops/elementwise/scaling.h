// Quantization rules that the element-wise and reducing operators share.
#ifndef SPRAT_OPS_ELEMENTWISE_SCALING_H_
#define SPRAT_OPS_ELEMENTWISE_SCALING_H_

#include "sprat/kernels/reference/result_stage.h"
#include "sprat/ops/op_context.h"
#include "sprat/ops/quantization.h"

namespace sprat {

// `output` must have passed ExpectQuantized.
ResultStage MakeResultStage(OpContext& op, Multiplier multiplier, const Tensor& output,
                            Activation activation = Activation::kNone);

// Whether an 8-bit or int16 tensor has a scale. Without one it holds plain integers.
bool IsQuantized(const Tensor& tensor);

// Whether a stored value means the same in both.
bool SharesQuantization(const Tensor& a, const Tensor& b);

// For an operator that passes stored values on as they are.
void WarnIfRescaled(OpContext& op, const Tensor& input, const Tensor& output);

// Refuses a zero point other than 0.
[[nodiscard]] bool ExpectSymmetric(OpContext& op, const Tensor& tensor);

// For an output that the format quantizes in steps of 1 / `steps` around `zero_point`, whatever the
// tensor says. If it says otherwise, the first refuses it and the second warns.
[[nodiscard]] bool ExpectFixedOutput(OpContext& op, const Tensor& output, int32_t steps,
                                     int32_t zero_point);
void WarnUnlessFixedOutput(OpContext& op, const Tensor& output, int32_t steps, int32_t zero_point);

}  // namespace sprat

#endif  // SPRAT_OPS_ELEMENTWISE_SCALING_H_
