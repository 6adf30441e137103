// ADD_N and CUMSUM, which both keep a running total of each type's own kind.
#ifndef SPRAT_KERNELS_REFERENCE_RUNNING_SUM_H_
#define SPRAT_KERNELS_REFERENCE_RUNNING_SUM_H_

#include <stdint.h>

#include "sprat/base/data_type.h"
#include "sprat/kernels/reference/reduction.h"
#include "sprat/kernels/reference/result_stage.h"

namespace sprat {

// A quantized total has this many fraction bits when it is rescaled.
inline constexpr int32_t kTotalFractionBits = 19;

// What the quantized and the integer kernels need.
struct TotalParams {
  DataType type;
  int32_t input_zero_point;
  ResultStage output;
};

// Followed by a Ref for each input.
struct AddNParams {
  Ref output;
  int32_t count;
  int32_t inputs;
  TotalParams total;
};

Code AddNFloat(Step step);
Code AddNInteger(Step step);
Code AddNQuantized(Step step);

// The plan folds one axis.
struct CumsumParams {
  Reduction reduction;
  bool exclusive;
  bool reverse;
  TotalParams total;
};

Code CumsumFloat(Step step);
Code CumsumInteger(Step step);
Code CumsumQuantized(Step step);

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_RUNNING_SUM_H_
