#ifndef SPRAT_BACKENDS_X86_KERNELS_QUANTIZE_H_
#define SPRAT_BACKENDS_X86_KERNELS_QUANTIZE_H_

#include "sprat/kernels/step.h"

namespace sprat {

// To int8 or uint8. Takes QuantizeParams.
Code QuantizeFloatX86(Step step);

}  // namespace sprat

#endif  // SPRAT_BACKENDS_X86_KERNELS_QUANTIZE_H_
