// A custom operator's layer as a step's parameters, and the kernels that call the user's functions.
#ifndef SPRAT_CUSTOM_NODE_H_
#define SPRAT_CUSTOM_NODE_H_

#include <stdint.h>

#include "sprat/custom_op.h"
#include "sprat/kernels/step.h"

namespace sprat {

struct NodeTensor {
  Ref data;
  Ref scales;
  Ref zero_points;
  uint32_t scale_count;
  uint32_t zero_point_count;
  int32_t axis;
  Shape shape;
  DataType type;
  bool present;
  bool constant;
  bool writable;
};

// A NodeTensor for each input and then each output follows.
struct NodeParams {
  Ref instance;  // A NodeInstance. In a compiled model, the persistent memory follows it.
  Ref scratch;
  Ref options;  // This and the next two are for a compiled model's start.
  uint32_t options_bytes;
  uint32_t persistent_bytes;
  uint32_t scratch_bytes;
  int32_t input_count;
  int32_t output_count;
};

struct NodeInstance {
  PointerSlot<const CustomOp*> op;
  PointerSlot<void*> state;
};

// Buffers are aligned to 8, and a custom operator is promised 16.
inline constexpr uint32_t kNodeAlignmentSlack = 8;

// These take NodeParams.
Code InvokeCustom(Step step);
// Runs init, prepare and reset in a compiled model, whose memory was declared to the compiler.
Code StartCustom(Step step, const CustomOp& op);

// These two need no tensors, and work after a load that failed.
struct LifecycleParams {
  Ref instance;
};

Code ResetCustom(Step step);
Code FreeCustom(Step step);

}  // namespace sprat

#endif  // SPRAT_CUSTOM_NODE_H_
