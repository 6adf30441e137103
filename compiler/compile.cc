#include "compiler/compile.h"

#include <fmt/format.h>

#include "compiler/emit/c_text.h"
#include "compiler/emit/emit_interpreter.h"
#include "compiler/emit/emit_steps.h"
#include "compiler/error.h"
#include "compiler/plan/make_plan.h"

namespace sprat {

GeneratedCode Compile(Bytes model, const CompileOptions& options) {
  if (!IsCIdentifier(options.name)) {
    throw Error(fmt::format("the name {} is not a C identifier: use letters, digits and _",
                            CStringLiteral(options.name)));
  }
  if (options.scratch_regions.size() >= kMaxScratchRegions) {
    throw Error(fmt::format("there can be {} scratch regions at most", kMaxScratchRegions - 1));
  }
  if (options.interpreter) return EmitInterpreter(model, options);
  const Plan plan = MakePlan(model, options);
  GeneratedCode code = EmitSteps(plan, options);
  code.warnings = plan.warnings;
  return code;
}

}  // namespace sprat
