// Arithmetic on two float tensors.
#ifndef SPRAT_KERNELS_REFERENCE_BINARY_FLOAT_H_
#define SPRAT_KERNELS_REFERENCE_BINARY_FLOAT_H_

#include "sprat/kernels/reference/broadcast.h"

namespace sprat {

struct BinaryFloatParams {
  Broadcast broadcast;
  float min;
  float max;
};

// These four clamp their result.
Code AddFloat(Step step);
Code SubFloat(Step step);
Code MulFloat(Step step);
Code DivFloat(Step step);

Code FloorDivFloat(Step step);
Code FloorModFloat(Step step);
Code PowFloat(Step step);
Code MaximumFloat(Step step);
Code MinimumFloat(Step step);
Code SquaredDifferenceFloat(Step step);
Code PreluFloat(Step step);

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_BINARY_FLOAT_H_
