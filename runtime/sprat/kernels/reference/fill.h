// Repeats one element of up to 8 bytes.
#ifndef SPRAT_KERNELS_REFERENCE_FILL_H_
#define SPRAT_KERNELS_REFERENCE_FILL_H_

#include <stdint.h>

#include "sprat/kernels/step.h"

namespace sprat {

// Eight bytes of equal elements.
struct FillPattern {
  uint32_t words[2];
};

FillPattern PatternOf(const uint8_t* element, uint32_t element_bytes);

// `begin` and `end` lie between elements of a tensor.
void FillRange(uint8_t* begin, const uint8_t* end, FillPattern pattern);

// An element that is a tensor's, or else known at load.
struct FillValue {
  FillPattern Get(Step step) const {
    return tensor.present() ? PatternOf(step.In(tensor), element_bytes) : pattern;
  }

  Ref tensor;
  uint32_t element_bytes;
  FillPattern pattern;
};

struct FillParams {
  Ref output;
  int32_t bytes;
  FillValue value;
};

Code Fill(Step step);

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_FILL_H_
