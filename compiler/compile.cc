#include "compiler/compile.h"

#include <fmt/format.h>

#include "compiler/emit/c_text.h"
#include "compiler/emit/emit_interpreter.h"
#include "compiler/emit/emit_steps.h"
#include "compiler/error.h"
#include "compiler/plan/make_plan.h"

namespace sprat {

std::vector<RegionSpec> RegionsOf(const CompileOptions& options) {
  std::vector<RegionSpec> regions;
  for (const uint32_t bytes : options.scratch_regions) regions.push_back({bytes});
  if (options.decode_region > 0) regions.push_back({options.decode_region, true});
  if (regions.size() >= kMaxScratchRegions) {
    throw Error(fmt::format("there can be {} regions at most", kMaxScratchRegions - 1));
  }
  return regions;
}

GeneratedCode Compile(Bytes model, const CompileOptions& options) {
  if (!IsCIdentifier(options.name)) {
    throw Error(fmt::format("the name {} is not a C identifier: use letters, digits and _",
                            CStringLiteral(options.name)));
  }
  if (options.interpreter) return EmitInterpreter(model, options);
  const Plan plan = MakePlan(model, options);
  GeneratedCode code = EmitSteps(plan, options);
  code.warnings = plan.warnings;
  return code;
}

}  // namespace sprat
