// SOFTMAX of int16 values along the last axis, of any width.
#ifndef SPRAT_KERNELS_REFERENCE_SOFTMAX16_H_
#define SPRAT_KERNELS_REFERENCE_SOFTMAX16_H_

#include "sprat/kernels/reference/softmax.h"

namespace sprat {

struct Softmax16Params {
  RowParams rows;
  Multiplier multiplier;  // From stored units to the exponent, in which 65535 stands for ten.
};

Code Softmax16(Step step);

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_SOFTMAX16_H_
