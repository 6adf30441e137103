// Scales each row along the last axis to a length of one.
#ifndef SPRAT_KERNELS_REFERENCE_L2_NORMALIZATION_H_
#define SPRAT_KERNELS_REFERENCE_L2_NORMALIZATION_H_

#include <stdint.h>

#include "sprat/kernels/reference/softmax.h"

namespace sprat {

Code L2NormalizeFloat(Step step);  // Takes RowParams.

// The output has a scale of 1/128, around the middle of its type.
struct L2Normalize8Params {
  RowParams rows;
  int32_t flip;        // OrderFlip of the type.
  int32_t zero_point;  // The input's, after the flip.
};

Code L2Normalize8(Step step);

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_L2_NORMALIZATION_H_
