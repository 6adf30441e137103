// Searches for the offsets at which an entry's transient buffers take the least memory.
#ifndef COMPILER_PLAN_PLACEMENT_H_
#define COMPILER_PLAN_PLACEMENT_H_

#include <cstdint>
#include <vector>

#include "compiler/compile.h"
#include "compiler/plan/lifetimes.h"
#include "compiler/plan/plan.h"

namespace sprat {

struct Placement {
  std::vector<Ref> addresses;          // For each buffer; absent if the entry does not use it.
  std::vector<uint32_t> region_bytes;  // For each of the given regions.
  uint64_t arena_bytes = 0;
  uint64_t bound = 0;  // With no regions, no placement is smaller.
};

// Fills the regions in order and puts the rest in the arena. The search is seeded and its work is
// bounded, so the result is repeatable.
Placement PlaceEntry(const Plan& plan, const PlanEntry& entry,
                     const std::vector<RegionSpec>& regions);

}  // namespace sprat

#endif  // COMPILER_PLAN_PLACEMENT_H_
