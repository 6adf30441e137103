// Evenly spaced numbers from `start` up to, but without, `limit`.
#ifndef SPRAT_KERNELS_REFERENCE_RANGE_H_
#define SPRAT_KERNELS_REFERENCE_RANGE_H_

#include <stdint.h>

#include "sprat/kernels/step.h"

namespace sprat {

// How many numbers that is, saturated. Negative if `delta` does not lead to `limit`.
int32_t RangeLength(int64_t start, int64_t limit, int64_t delta);
int32_t RangeLength(float start, float limit, float delta);

struct RangeParams {
  Ref start;
  Ref limit;
  Ref delta;
  Ref output;
  int32_t length;
};

Code RangeInt32(Step step);
Code RangeInt64(Step step);
Code RangeFloat(Step step);

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_RANGE_H_
