#ifndef COMPILER_PLAN_LAYOUT_H_
#define COMPILER_PLAN_LAYOUT_H_

#include <cstdint>
#include <vector>

#include "compiler/compile.h"
#include "compiler/plan/plan.h"

namespace sprat {

// The room in the arena for the address of one scratch region.
inline constexpr uint32_t kRegionPointerBytes = 8;

// Gives every buffer in use an address, gathers the constants, and writes the addresses into the
// steps' parameters. Throws Error if the arena would be over the limit.
void LayOut(Plan& plan, const std::vector<RegionSpec>& regions);

// The steps that run, which leaves out labels, with each jump's target set to an index among them.
std::vector<PlanStep> ExecutableSteps(const std::vector<PlanStep>& steps);

}  // namespace sprat

#endif  // COMPILER_PLAN_LAYOUT_H_
