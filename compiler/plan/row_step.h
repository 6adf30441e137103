// Which steps can run a few rows at a time, and roughly what that costs.
#ifndef COMPILER_PLAN_ROW_STEP_H_
#define COMPILER_PLAN_ROW_STEP_H_

#include <optional>
#include <vector>

#include "compiler/plan/plan.h"
#include "sprat/base/target.h"

namespace sprat {

struct RowStep {
  StreamStage stage = {};  // All but band, capacity, whole and the producers.
  std::vector<PlanUse> inputs;
  PlanUse output;
  uint32_t scratch_bytes = 0;
  int32_t row_pixels = 1;
  // Estimates in cycles, good only for comparing plans.
  double work = 0;
  double call_cost = 0;
};

// For each step of the entry; nothing for one that must run whole.
std::vector<std::optional<RowStep>> FindRowSteps(const Plan& plan, const PlanEntry& entry,
                                                 Target target);

// The estimated cycles to move one byte.
double CopyCost(Target target);

}  // namespace sprat

#endif  // COMPILER_PLAN_ROW_STEP_H_
