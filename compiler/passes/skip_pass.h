#ifndef COMPILER_PASSES_SKIP_PASS_H_
#define COMPILER_PASSES_SKIP_PASS_H_

#include <string>

#include "compiler/passes/optimize.h"

namespace sprat {

// Switches a pass off by its name in PassSwitches. Throws Error for an unknown one.
void SkipPass(const std::string& name, PassSwitches& switches);

}  // namespace sprat

#endif  // COMPILER_PASSES_SKIP_PASS_H_
