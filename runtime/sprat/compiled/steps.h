// Runs the step tables of a compiled model.
#ifndef SPRAT_COMPILED_STEPS_H_
#define SPRAT_COMPILED_STEPS_H_

#include <stdint.h>

#include "sprat/kernels/step.h"

namespace sprat {

// A null kernel ends a table. JumpParams::target is an index into the table.
struct CompiledStep {
  KernelFunction kernel;
  const void* params;
};

// Runs step `*index`, and sets it to the next one: 0 after the last step, or after a failure.
inline Code RunStep(const CompiledStep* steps, const Memory& memory, uint32_t* index) {
  const CompiledStep& step = steps[*index];
  Code code = step.kernel != nullptr ? step.kernel(Step(step.params, memory)) : Code::kOk;
  uint32_t next = step.kernel != nullptr ? *index + 1 : *index;
  if (code == kJump) {
    next = static_cast<const JumpParams*>(step.params)->target;
    code = Code::kOk;
  }
  *index = code == Code::kOk && steps[next].kernel != nullptr ? next : 0;
  return code;
}

inline Code RunSteps(const CompiledStep* steps, const Memory& memory) {
  for (const CompiledStep* step = steps; step->kernel != nullptr;) {
    const Code code = step->kernel(Step(step->params, memory));
    if (code == Code::kOk) {
      ++step;
    } else if (code == kJump) {
      step = steps + static_cast<const JumpParams*>(step->params)->target;
    } else {
      return code;
    }
  }
  return Code::kOk;
}

}  // namespace sprat

#endif  // SPRAT_COMPILED_STEPS_H_
