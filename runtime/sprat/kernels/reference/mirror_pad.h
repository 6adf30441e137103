#ifndef SPRAT_KERNELS_REFERENCE_MIRROR_PAD_H_
#define SPRAT_KERNELS_REFERENCE_MIRROR_PAD_H_

#include <stdint.h>

#include "sprat/kernels/step.h"

namespace sprat {

struct MirrorAxis {
  int32_t input_size;
  int32_t output_size;
  int32_t before;
};

// Followed by MirrorAxis[rank]. Any axes inside those are unpadded, and make a run.
struct MirrorPadParams {
  Ref input;
  Ref output;
  int32_t edge;  // 1 if the mirror image leaves out the outermost element.
  int32_t rank;
  int32_t rows;  // Of the output, over all the axes but the last.
  int32_t run_bytes;
};

Code MirrorPad(Step step);

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_MIRROR_PAD_H_
