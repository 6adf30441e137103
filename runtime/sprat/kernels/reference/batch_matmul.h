// Products of matrices, broadcast over the leading axes.
#ifndef SPRAT_KERNELS_REFERENCE_BATCH_MATMUL_H_
#define SPRAT_KERNELS_REFERENCE_BATCH_MATMUL_H_

#include <stdint.h>

#include "sprat/kernels/reference/weighted_sum.h"
#include "sprat/kernels/step.h"

namespace sprat {

// A leading axis. A stride is 0 for an operand that is broadcast along it.
struct BatchAxis {
  int32_t size;
  int32_t left_stride;
  int32_t right_stride;
};

// How an operand is laid out: the distances between neighbours in a row of the left matrix or a
// column of the right one, and between those rows or columns.
struct MatrixStrides {
  int32_t along;
  int32_t across;
};

// `axis_count` BatchAxis entries follow, innermost first.
struct BatchMatmulParams {
  Ref left;
  Ref output;
  Ref scratch;         // For the tuned kernels.
  WeightParams right;  // Its columns are the output channels.
  MatrixStrides left_strides;
  MatrixStrides right_strides;
  int32_t rows;
  int32_t columns;
  int32_t depth;
  int32_t batches;
  int32_t axis_count;
};

// Where the two matrices of one product begin.
struct MatrixPair {
  MatrixPair(Step step, int32_t batch) {
    const BatchAxis* axes = step.trailing<BatchAxis, BatchMatmulParams>();
    for (int32_t i = 0; i < step.params<BatchMatmulParams>().axis_count; ++i) {
      left += batch % axes[i].size * axes[i].left_stride;
      right += batch % axes[i].size * axes[i].right_stride;
      batch /= axes[i].size;
    }
  }

  int32_t left = 0;
  int32_t right = 0;
};

Code BatchMatmulFloat(Step step);
Code BatchMatmulHybrid(Step step);
Code BatchMatmulInt8(Step step);
Code BatchMatmulInt16(Step step);
Code BatchMatmulInt16By16(Step step);

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_BATCH_MATMUL_H_
