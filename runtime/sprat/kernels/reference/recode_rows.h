#ifndef SPRAT_KERNELS_REFERENCE_RECODE_ROWS_H_
#define SPRAT_KERNELS_REFERENCE_RECODE_ROWS_H_

#include <stdint.h>

#include "sprat/kernels/step.h"

namespace sprat {

struct RecodeRowsParams {
  Ref input;
  Ref output;
  Ref table;  // The new byte for each of the 256.
  int32_t rows;
  int32_t row_bytes;
  int32_t output_stride;
};

// Writes a piece of a concatenation whose quantization differs from the output's.
Code RecodeRows(Step step);

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_RECODE_ROWS_H_
