// Layers that make several passes over each row of bytes.
#ifndef SPRAT_BACKENDS_DSP_KERNELS_ROWS_H_
#define SPRAT_BACKENDS_DSP_KERNELS_ROWS_H_

#include "sprat/kernels/step.h"

namespace sprat {

Code SoftmaxInt8Dsp(Step step);     // Takes TabledSoftmaxParams.
Code RowMomentsInt8Dsp(Step step);  // Takes RowMomentsParams.

}  // namespace sprat

#endif  // SPRAT_BACKENDS_DSP_KERNELS_ROWS_H_
