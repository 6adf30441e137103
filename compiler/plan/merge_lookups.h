#ifndef COMPILER_PLAN_MERGE_LOOKUPS_H_
#define COMPILER_PLAN_MERGE_LOOKUPS_H_

#include "compiler/plan/plan.h"

namespace sprat {

// A chain of 8-bit unary operators becomes one table.
void MergeLookups(Plan& plan);

}  // namespace sprat

#endif  // COMPILER_PLAN_MERGE_LOOKUPS_H_
