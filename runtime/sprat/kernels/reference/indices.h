// Index tensors that arrive at run time.
#ifndef SPRAT_KERNELS_REFERENCE_INDICES_H_
#define SPRAT_KERNELS_REFERENCE_INDICES_H_

#include <stdint.h>

#include "sprat/kernels/step.h"

namespace sprat {

struct Indices {
  // Saturated to 32 bits, so that an index out of range stays so.
  int32_t At(Step step, int32_t element) const {
    if (element_bytes == 4) return step.In<int32_t>(data)[element];
    if (element_bytes == 2) return step.In<int16_t>(data)[element];
    const auto wide = LoadUnaligned<int64_t>(step.In(data), static_cast<size_t>(element));
    return static_cast<int32_t>(Clamp<int64_t>(wide, INT32_MIN, INT32_MAX));
  }

  Ref data;
  uint32_t element_bytes;
};

// Followed by the int32_t[count] values that the plan was made for.
struct CheckIndicesParams {
  Indices indices;
  int32_t count;
  int32_t wildcards;  // How many may be -1 instead.
};

// Guards an operator whose output shape depends on an input's data.
Code CheckIndices(Step step);

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_INDICES_H_
