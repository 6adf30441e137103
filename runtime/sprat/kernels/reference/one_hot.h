#ifndef SPRAT_KERNELS_REFERENCE_ONE_HOT_H_
#define SPRAT_KERNELS_REFERENCE_ONE_HOT_H_

#include <stdint.h>

#include "sprat/kernels/reference/fill.h"
#include "sprat/kernels/reference/indices.h"
#include "sprat/kernels/step.h"

namespace sprat {

// The indices are [outer, inner] and the output is [outer, depth, inner].
struct OneHotParams {
  Indices indices;
  Ref output;
  Ref on;
  FillValue off;
  int32_t outer;
  int32_t depth;
  int32_t inner;
};

// An index out of range turns nothing on.
Code OneHot(Step step);

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_ONE_HOT_H_
