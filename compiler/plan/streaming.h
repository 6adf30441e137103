// Chooses which runs of layers stream their rows, trading a little time for memory.
#ifndef COMPILER_PLAN_STREAMING_H_
#define COMPILER_PLAN_STREAMING_H_

#include <cstdint>
#include <vector>

#include "compiler/plan/plan.h"
#include "compiler/plan/stream_chain.h"

namespace sprat {

class StreamPlanner {
 public:
  // Weighs every run of the entry's steps that can stream.
  StreamPlanner(const Plan& plan, const PlanEntry& entry, Target target);

  // The budgets for activations at which the fastest choice changes, largest first. The first
  // needs no streaming, and the last is the least that is possible.
  const std::vector<uint64_t>& budgets() const { return budgets_; }

  // The budget that is best if 1% of time is worth `exchange`% of RAM, of which `fixed_bytes` is
  // not activations.
  uint64_t BestBudget(double exchange, uint64_t fixed_bytes) const;

  // Makes the fastest choice within the budget, or the least one. The entry must be as it was.
  void Apply(uint64_t budget, Plan& plan, PlanEntry& entry) const;

 private:
  struct Candidate {
    ChainSpec spec;
    uint64_t peak_bytes;
    double overhead;
  };

  struct Choice {
    std::vector<const Candidate*> parts;  // They cover all steps; empty if none fit.
    uint64_t peak_bytes = 0;
    double overhead = 0;
  };

  void AddCandidatesFrom(int32_t first, int32_t longest);
  Choice Choose(uint64_t budget) const;

  StreamContext context_;
  std::vector<Candidate> candidates_;  // In order of their first step.
  std::vector<uint64_t> budgets_;
  std::vector<double> overheads_;
  double work_ = 1;
};

}  // namespace sprat

#endif  // COMPILER_PLAN_STREAMING_H_
