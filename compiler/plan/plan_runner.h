// Runs any target's compiled plan on the host, through the kernels' portable twins. It gives the
// device's bytes with no toolchain, which is how plans are tested.
#ifndef COMPILER_PLAN_PLAN_RUNNER_H_
#define COMPILER_PLAN_PLAN_RUNNER_H_

#include <deque>
#include <vector>

#include "compiler/host_interpreter.h"
#include "compiler/plan/plan.h"
#include "sprat/compiled/steps.h"

namespace sprat {

// Of the plan's first entry. Throws Error where a kernel fails.
class PlanRunner {
 public:
  // `plan` must be laid out, and outlive this.
  explicit PlanRunner(const Plan& plan);

  MutableBytes input(size_t index) const;
  Bytes output(size_t index) const;
  void Invoke() const;

 private:
  std::vector<CompiledStep> MakeTable(const std::vector<PlanStep>& steps);
  void Run(const std::vector<CompiledStep>& table) const;

  const Plan& plan_;
  std::vector<AlignedBytes> regions_;
  Memory memory_ = {};
  // The tables point into these.
  std::deque<std::vector<PlanStep>> steps_;
  std::deque<StreamParams> streams_;
  std::vector<CompiledStep> table_;
};

}  // namespace sprat

#endif  // COMPILER_PLAN_PLAN_RUNNER_H_
