// What sets a plan's RAM.
#ifndef COMPILER_PLAN_PEAK_H_
#define COMPILER_PLAN_PEAK_H_

#include <string>

#include "compiler/plan/plan.h"

namespace sprat {

// Names the operators at which the most is live, and lists the largest buffers there.
std::string DescribePeak(const Plan& plan);

}  // namespace sprat

#endif  // COMPILER_PLAN_PEAK_H_
