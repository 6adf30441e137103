// Deals the pixels of images out to smaller images, one for each position in a block, and back.
#ifndef SPRAT_KERNELS_REFERENCE_SPACE_BATCH_H_
#define SPRAT_KERNELS_REFERENCE_SPACE_BATCH_H_

#include <stdint.h>

#include "sprat/kernels/reference/fill.h"
#include "sprat/kernels/step.h"

namespace sprat {

struct BlockAxis {
  int32_t size;    // Of a whole image.
  int32_t blocks;  // The size of a small one.
  int32_t block;
  int32_t margin;  // The padding or crop before the whole image.
};

// The whole images are [images, y.size, x.size, pixel], and the small ones are
// [y.block, x.block, images, y.blocks, x.blocks, pixel].
struct SpaceBatchParams {
  Ref input;
  Ref output;
  BlockAxis y;
  BlockAxis x;
  int32_t images;
  int32_t pixel_bytes;
  FillValue padding;
};

Code SpaceToBatch(Step step);
Code BatchToSpace(Step step);

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_SPACE_BATCH_H_
