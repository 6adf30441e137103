// Reads or adds to slices of a tensor that are named by coordinates: GATHER_ND and SCATTER_ND.
#ifndef SPRAT_KERNELS_REFERENCE_COORDINATES_H_
#define SPRAT_KERNELS_REFERENCE_COORDINATES_H_

#include <stdint.h>

#include "sprat/kernels/reference/indices.h"
#include "sprat/kernels/step.h"

namespace sprat {

// Followed by the int32_t[depth] sizes of the axes that the coordinates cover.
struct CoordinatesParams {
  Ref input;
  Indices coordinates;  // [count, depth]
  Ref output;
  int32_t count;
  int32_t depth;
  int32_t slice_bytes;
  int32_t element_bytes;
};

Code GatherSlices(Step step);

// These add to an output that an earlier step cleared. Integers wrap around.
Code ScatterFloats(Step step);
Code ScatterIntegers(Step step);
Code ScatterBools(Step step);

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_COORDINATES_H_
