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

// Whether a stored value means the same in both.
bool SharesQuantization(const Tensor& a, const Tensor& b);

// For an operator that passes stored values on as they are.
void WarnIfRescaled(OpContext& op, const Tensor& input, const Tensor& output);

// Whether the tensor has this zero point, and this scale to one part in a thousand.
bool IsQuantizedAs(const Tensor& tensor, float scale, int32_t zero_point);

// Refuses a zero point other than 0.
[[nodiscard]] bool ExpectSymmetric(OpContext& op, const Tensor& tensor);

// Refuses an output that is not quantized in steps of 1 / `steps` around `zero_point`.
[[nodiscard]] bool ExpectFixedOutput(OpContext& op, const Tensor& output, int32_t steps,
                                     int32_t zero_point);

}  // namespace sprat

#endif  // SPRAT_OPS_ELEMENTWISE_SCALING_H_
