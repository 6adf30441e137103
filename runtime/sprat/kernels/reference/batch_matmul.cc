#include "sprat/kernels/reference/batch_matmul.h"

namespace sprat {
namespace {

template <typename Form>
Code BatchMatmul(Step step) {
  const auto& p = step.params<BatchMatmulParams>();
  const Form form(step, p.right);
  const auto* left = step.In<typename Form::Input>(p.left);
  auto* output = step.Out<typename Form::Output>(p.output);
  for (int32_t batch = 0; batch < p.batches; ++batch) {
    const MatrixPair pair(step, batch);
    for (int32_t r = 0; r < p.rows; ++r) {
      const int32_t row = pair.left + r * p.left_strides.across;
      for (int32_t c = 0; c < p.columns; ++c) {
        const int32_t column = pair.right + c * p.right_strides.across;
        typename Form::Sum sum = 0;
        for (int32_t k = 0; k < p.depth; ++k) {
          sum += form.Product(left[row + k * p.left_strides.along],
                              column + k * p.right_strides.along);
        }
        *output++ = form.Finish(sum, c);
      }
    }
  }
  return Code::kOk;
}

}  // namespace

Code BatchMatmulFloat(Step step) { return BatchMatmul<FloatForm>(step); }
Code BatchMatmulHybrid(Step step) { return BatchMatmul<HybridForm>(step); }
Code BatchMatmulInt8(Step step) { return BatchMatmul<Int8Form>(step); }
Code BatchMatmulInt16(Step step) { return BatchMatmul<Int16Form>(step); }
Code BatchMatmulInt16By16(Step step) { return BatchMatmul<Int16By16Form>(step); }

}  // namespace sprat
