// Reads slices of a tensor by index. An index out of range, or negative, is an error.
#ifndef SPRAT_KERNELS_REFERENCE_GATHER_H_
#define SPRAT_KERNELS_REFERENCE_GATHER_H_

#include <stdint.h>

#include "sprat/kernels/reference/indices.h"
#include "sprat/kernels/step.h"

namespace sprat {

// The input is [batches, outer, axis_size, slice], the indices are [batches, count], and the
// output is [batches, outer, count, slice].
struct GatherParams {
  Ref input;
  Indices indices;
  Ref output;
  int32_t batches;
  int32_t outer;
  int32_t axis_size;
  int32_t count;
  int32_t slice_bytes;
};

Code Gather(Step step);

struct DequantizeRowsParams {
  Ref input;  // int8, or int4 with the first of a pair in the low bits.
  Indices indices;
  Ref output;
  Ref scales;
  int32_t scale_stride;  // 1 if each row has its own scale, else 0.
  int32_t packed;
  int32_t rows;
  int32_t count;
  int32_t columns;
};

// Looks up rows of a quantized table as floats.
Code DequantizeRows(Step step);

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_GATHER_H_
