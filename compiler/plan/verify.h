// Proves a laid-out plan free of memory conflicts. It shares no logic with the code that made the
// plan: it knows nothing of lifetimes, and instead follows which buffer owns each byte.
#ifndef COMPILER_PLAN_VERIFY_H_
#define COMPILER_PLAN_VERIFY_H_

#include <optional>
#include <string>

#include "compiler/plan/plan.h"

namespace sprat {

// Describes the first conflict, if there is one.
std::optional<std::string> FindConflict(const Plan& plan);

}  // namespace sprat

#endif  // COMPILER_PLAN_VERIFY_H_
