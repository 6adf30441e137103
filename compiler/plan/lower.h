// Makes a plan by watching the runtime load a model, so that the compiler needs no code of its own
// for any operator.
#ifndef COMPILER_PLAN_LOWER_H_
#define COMPILER_PLAN_LOWER_H_

#include "compiler/host_interpreter.h"
#include "compiler/plan/plan.h"

namespace sprat {

// The entries are in the model's order, and nothing is placed yet. Throws Error.
Plan Lower(Bytes model, HostOptions options);

}  // namespace sprat

#endif  // COMPILER_PLAN_LOWER_H_
