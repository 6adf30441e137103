#ifndef SPRAT_LOAD_OPTIONS_H_
#define SPRAT_LOAD_OPTIONS_H_

#include <stdint.h>

#include "sprat/base/limits.h"
#include "sprat/base/shape.h"
#include "sprat/base/target.h"
#include "sprat/base/utility.h"

namespace sprat {

class Observer;

// The metadata entry of a memory plan that was made ahead of time.
inline constexpr char kOfflinePlanName[] = "OfflineMemoryAllocation";

// A shape for an input of the main subgraph, in place of the stored one: another batch size, say.
struct InputShape {
  int32_t index;
  Shape shape;
};

struct LoadOptions {
  // With the resolver, decides the kernels and so the arena's size.
  Target target = kNativeTarget;
  Goal goal = Goal::kSpeed;
  // Inputs still hold their values after an invocation. Costs RAM.
  bool keep_inputs = false;
  // Honours the extensions that the compiler's passes write into a model.
  bool compiler_extensions = false;
  // A WHILE loop that would take more turns fails with Code::kLoopLimit.
  uint32_t max_loop_iterations = kDefaultMaxLoopIterations;
  // An operator on constants is computed at load if it needs no more memory than this.
  uint32_t max_folded_bytes = 128;
  Span<const InputShape> input_shapes;
  // Memory for activations apart from the arena, fastest first, each aligned like an arena. They
  // are filled in order, and the arena takes what is left. Nothing in them lasts from reading the
  // outputs to writing the next inputs, so models that never run at once can share them.
  Span<const MutableBytes> scratch_regions;
  // Memory for compressed constants to be decoded into, and nothing else. What does not fit goes
  // with the activations. It counts as one more scratch region, after the others.
  MutableBytes decode_region;
  // Must outlive the interpreter's use of the model.
  Observer* observer = nullptr;
};

}  // namespace sprat

#endif  // SPRAT_LOAD_OPTIONS_H_
