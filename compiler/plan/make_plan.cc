#include "compiler/plan/make_plan.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/emit/c_text.h"
#include "compiler/error.h"
#include "compiler/packing/packed_operators.h"
#include "compiler/plan/layout.h"
#include "compiler/plan/lower.h"
#include "compiler/plan/verify.h"
#include "sprat/operators.h"

namespace sprat {

LoadOptions LoadOptionsFor(const CompileOptions& options) {
  LoadOptions load;
  load.target = options.target;
  load.goal = options.goal;
  load.keep_inputs = options.keep_inputs;
  load.max_loop_iterations = options.max_loop_iterations;
  load.input_shapes = {options.input_shapes.data(), options.input_shapes.size()};
  return load;
}

void SelectEntry(Plan& plan, const std::string& signature) {
  if (signature.empty()) return;
  const auto chosen = std::ranges::find(plan.entries, signature, &PlanEntry::signature);
  if (chosen == plan.entries.end()) {
    std::string known;
    for (const PlanEntry& entry : plan.entries) {
      if (!entry.signature.empty()) known += " " + CStringLiteral(entry.signature);
    }
    throw Error(fmt::format("the model has no signature {}; it has{}", CStringLiteral(signature),
                            known.empty() ? " none" : known));
  }
  std::rotate(plan.entries.begin(), chosen, chosen + 1);
}

Plan MakePlan(Bytes model, const CompileOptions& options) {
  const Resolver& resolver =
      options.reference ? kReferenceOperators : PackedOperatorsFor(options.target);
  Plan plan = Lower(model, {.load = LoadOptionsFor(options), .resolver = &resolver});
  SelectEntry(plan, options.signature);
  LayOut(plan, options.scratch_regions);
  if (const auto conflict = FindConflict(plan)) {
    throw Error("a fault in Sprat gave a wrong memory plan: " + *conflict);
  }
  return plan;
}

}  // namespace sprat
