#ifndef TESTS_SUPPORT_PLAN_CHECK_H_
#define TESTS_SUPPORT_PLAN_CHECK_H_

#include "compiler/compile.h"
#include "compiler/plan/plan.h"
#include "tests/support/model_builder.h"

namespace sprat {

// Fails the test unless the plan gives the reference kernels' bytes over several invocations.
Plan PlanAndCompare(const ModelBuilder& m, const CompileOptions& options, int invocations = 2);

}  // namespace sprat

#endif  // TESTS_SUPPORT_PLAN_CHECK_H_
