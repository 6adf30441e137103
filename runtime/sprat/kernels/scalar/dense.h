// A layer with one output pixel, on the model's own weights. It needs no scratch and no table of
// biases.
#ifndef SPRAT_KERNELS_SCALAR_DENSE_H_
#define SPRAT_KERNELS_SCALAR_DENSE_H_

#include <stdint.h>

#include "sprat/kernels/scalar/requantize.h"
#include "sprat/kernels/step.h"

namespace sprat {

struct ScalarDenseParams {
  Ref input;
  Ref output;
  Ref filter;
  Ref bias;  // May be absent.
  int32_t depth;
  int32_t channels;
  int32_t input_zero_point;
  scalar::LayerOutput layer;
};

Code ScalarDense(Step step);

}  // namespace sprat

#endif  // SPRAT_KERNELS_SCALAR_DENSE_H_
