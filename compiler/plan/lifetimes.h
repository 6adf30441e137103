// When each buffer is live, and which may overlap.
#ifndef COMPILER_PLAN_LIFETIMES_H_
#define COMPILER_PLAN_LIFETIMES_H_

#include <cstdint>
#include <vector>

#include "compiler/plan/plan.h"

namespace sprat {

// Step i runs at time i + 1. Inputs are written at 0, and outputs read after the last step.
struct Lifetime {
  bool used() const { return first >= 0; }

  int32_t first = -1;
  int32_t last = -1;
  // The buffer that is born at `last` and may overlap this one, if it starts `lead` below it.
  int32_t heir = -1;
  int32_t lead = 0;
};

// A transient buffer's size as it is placed.
uint32_t PlacedBytes(const PlanBuffer& buffer);

// For each buffer of the plan; only the entry's transient ones are used().
std::vector<Lifetime> ComputeLifetimes(const Plan& plan, const PlanEntry& entry);

// What a buffer and its heir save by overlapping as far as they may.
uint32_t OverlapSaving(uint32_t input_bytes, uint32_t output_bytes, int32_t lead);

// For each time, the bytes that are live, and the fewest in which they fit thanks to overlap.
struct LiveBytes {
  std::vector<uint64_t> apart;
  std::vector<uint64_t> least;
};

LiveBytes ComputeLiveBytes(const Plan& plan, const PlanEntry& entry,
                           const std::vector<Lifetime>& lifetimes);

}  // namespace sprat

#endif  // COMPILER_PLAN_LIFETIMES_H_
