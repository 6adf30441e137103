// Turns the steps of a plan into the kernel calls that a cost table prices.
#ifndef TOOLKIT_PLAN_STEP_CALLS_H_
#define TOOLKIT_PLAN_STEP_CALLS_H_

#include <vector>

#include "compiler/plan/plan.h"
#include "toolkit/cost/cost_table.h"
#include "toolkit/inspect/description.h"

namespace sprat {

// The operator, of those that the step stands for, that gives it its name. Null if there is none.
const OperatorDescription* MainOperator(const PlanStep& step, const ModelDescription& model);

// The whole step as one call.
KernelCall CallOf(const PlanStep& step, const Plan& plan, const ModelDescription& model);

struct StreamCalls {
  std::vector<std::vector<KernelCall>> members;  // Each one's bands.
  KernelCall driver;
};

StreamCalls CallsOfStream(const PlanStep& stream, const Plan& plan, const ModelDescription& model);

}  // namespace sprat

#endif  // TOOLKIT_PLAN_STEP_CALLS_H_
