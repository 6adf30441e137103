// Reductions of integers and bools as they are stored. Results wrap.
#ifndef SPRAT_KERNELS_REFERENCE_REDUCE_INTEGER_H_
#define SPRAT_KERNELS_REFERENCE_REDUCE_INTEGER_H_

#include <stdint.h>

#include "sprat/base/data_type.h"
#include "sprat/kernels/reference/reduction.h"

namespace sprat {

struct ReduceIntegerParams {
  Reduction reduction;
  int32_t divisor;  // For a sum: 1, or the count of a mean, which rounds towards zero.
  DataType type;
  bool lowest;  // For an extremum: whether the lowest value wins.
};

Code SumInteger(Step step);
Code ReduceProdInteger(Step step);
Code ReduceExtremumInteger(Step step);  // For the signed types of 16 bits and more.
Code ReduceExtremum8(Step step);
// The highest bool is REDUCE_ANY, and the lowest REDUCE_ALL.
Code ReduceBool(Step step);

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_REDUCE_INTEGER_H_
