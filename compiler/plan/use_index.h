// Finds the steps of an entry that use a buffer.
#ifndef COMPILER_PLAN_USE_INDEX_H_
#define COMPILER_PLAN_USE_INDEX_H_

#include <cstdint>
#include <vector>

#include "compiler/plan/plan.h"

namespace sprat {

struct TimedUse {
  int32_t time;  // As in Lifetime: 0 for an input, and past the last step for an output.
  PlanUse* use;
};

// Points into the entry, whose steps must stay where they are meanwhile.
class UseIndex {
 public:
  UseIndex(const Plan& plan, PlanEntry& entry);

  // In order of time.
  const std::vector<TimedUse>& UsesOf(int32_t buffer) const { return uses_[buffer]; }
  // Whether control goes straight from one time to the other, with no jump out or in.
  bool Straight(int32_t from, int32_t to) const { return branches_[from] == branches_[to]; }

  // Makes every use of `from` one of `to`, at `offset` more.
  void Redirect(int32_t from, int32_t to, uint32_t offset);
  // Forgets the uses of the step at `time`, and marks it for EraseRemoved.
  void Remove(int32_t time);
  void EraseRemoved();

 private:
  PlanEntry& entry_;
  std::vector<std::vector<TimedUse>> uses_;
  std::vector<int32_t> branches_;  // The jumps and labels up to each time.
};

}  // namespace sprat

#endif  // COMPILER_PLAN_USE_INDEX_H_
