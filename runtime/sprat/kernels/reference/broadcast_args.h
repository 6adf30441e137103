#ifndef SPRAT_KERNELS_REFERENCE_BROADCAST_ARGS_H_
#define SPRAT_KERNELS_REFERENCE_BROADCAST_ARGS_H_

#include <stdint.h>

#include "sprat/kernels/reference/indices.h"
#include "sprat/kernels/step.h"

namespace sprat {

// The two shapes and the output have one type.
struct BroadcastArgsParams {
  Indices longer;
  Indices shorter;
  Ref output;
  int32_t rank;
  int32_t shorter_rank;
};

// The shape that two shapes broadcast to.
Code BroadcastArgs(Step step);

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_BROADCAST_ARGS_H_
