// The compiler up to the point of printing: passes, lowering, streaming and placement.
#ifndef COMPILER_PLAN_MAKE_PLAN_H_
#define COMPILER_PLAN_MAKE_PLAN_H_

#include <string>

#include "compiler/compile.h"
#include "compiler/plan/plan.h"

namespace sprat {

// The plan is laid out and verified. Ignores `options.interpreter`. Throws Error.
Plan MakePlan(Bytes model, const CompileOptions& options);

// Puts the signature's entry first. Throws Error if there is none of that name.
void SelectEntry(Plan& plan, const std::string& signature);

}  // namespace sprat

#endif  // COMPILER_PLAN_MAKE_PLAN_H_
