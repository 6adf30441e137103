// ARG_MAX, ARG_MIN and TOPK_V2. Of equal values the earlier wins, and NaN loses to any number.
#ifndef SPRAT_KERNELS_REFERENCE_RANKING_H_
#define SPRAT_KERNELS_REFERENCE_RANKING_H_

#include <stdint.h>

#include "sprat/base/data_type.h"
#include "sprat/kernels/reference/reduction.h"

namespace sprat {

// The plan folds one axis.
struct ArgExtremumParams {
  Reduction reduction;
  DataType type;
  bool lowest;
  bool wide_index;  // int64, not int32.
};

Code ArgExtremumFloat(Step step);
Code ArgExtremum8(Step step);
Code ArgExtremumInteger(Step step);

struct TopKParams {
  Ref input;
  Ref values;
  Ref indices;
  Ref heap;    // Scratch for k int32 values.
  Ref late_k;  // Present if k is not constant.
  int32_t rows;
  int32_t width;
  int32_t k;
  DataType type;
  DataType index_type;
  DataType k_type;
};

// Returns Code::kShapeMismatch if a late k is not the planned one.
Code TopK(Step step);

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_RANKING_H_
