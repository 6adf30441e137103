#include "compiler/plan/lifetimes.h"

#include <algorithm>
#include <unordered_map>

#include "sprat/memory/buffer.h"

namespace sprat {
namespace {

// What enters a loop and is used in it must last for the next turn.
void ExtendOverLoops(const PlanEntry& entry, std::vector<Lifetime>& lifetimes) {
  std::unordered_map<uint32_t, size_t> labels;
  for (size_t i = 0; i < entry.steps.size(); ++i) {
    const PlanStep& step = entry.steps[i];
    if (step.label != 0) labels[step.label] = i;
    const auto top = labels.find(step.jump);
    if (top == labels.end()) continue;
    for (size_t inside = top->second; inside <= i; ++inside) {
      for (const PlanUse& use : entry.steps[inside].uses) {
        Lifetime& life = lifetimes[use.buffer];
        if (life.used() && life.first <= static_cast<int32_t>(top->second)) {
          life.last = std::max(life.last, static_cast<int32_t>(i + 1));
        }
      }
    }
  }
}

void FindHeirs(const PlanStep& step, int32_t time, std::vector<Lifetime>& lifetimes) {
  const PlanUse* output = step.Output();
  if (output == nullptr || lifetimes[output->buffer].first != time) return;
  for (const PlanUse& use : step.uses) {
    Lifetime& life = lifetimes[use.buffer];
    if (life.last != time || life.first == time || use.lead == kNoOverlap) continue;
    // The strictest of the step's uses of this buffer decides.
    int64_t lead = kAnyOverlap;
    for (const PlanUse& other : step.uses) {
      if (other.buffer != use.buffer || other.lead == kAnyOverlap) continue;
      const int64_t from_start = int64_t{other.lead} + output->offset - other.offset;
      lead =
          std::max(lead, other.lead == kNoOverlap ? kNoOverlap : std::max<int64_t>(from_start, 0));
    }
    if (lead > kMaxArenaBytes) continue;
    life.heir = output->buffer;
    life.lead =
        lead < 0 ? kAnyOverlap : RoundUp<int32_t>(static_cast<int32_t>(lead), kBufferAlignment);
  }
}

}  // namespace

uint32_t PlacedBytes(const PlanBuffer& buffer) { return RoundUp(buffer.bytes, kBufferAlignment); }

std::vector<Lifetime> ComputeLifetimes(const Plan& plan, const PlanEntry& entry) {
  std::vector<Lifetime> lifetimes(plan.buffers.size());
  int32_t time = 0;
  const auto touch = [&](const PlanUse& use) {
    if (!plan.buffers[use.buffer].transient()) return;
    Lifetime& life = lifetimes[use.buffer];
    if (!life.used()) life.first = time;
    life.last = time;
  };
  for (const PlanPort& port : entry.inputs) touch(port.use);
  for (const PlanStep& step : entry.steps) {
    ++time;
    std::ranges::for_each(step.uses, touch);
  }
  ++time;
  for (const PlanPort& port : entry.outputs) touch(port.use);
  for (const PlanPort& port : entry.inputs) {
    if (entry.keep_inputs) touch(port.use);
  }
  ExtendOverLoops(entry, lifetimes);
  time = 0;
  for (const PlanStep& step : entry.steps) FindHeirs(step, ++time, lifetimes);
  return lifetimes;
}

uint32_t OverlapSaving(uint32_t input_bytes, uint32_t output_bytes, int32_t lead) {
  const auto gap = static_cast<uint32_t>(std::max(lead, 0));
  return gap >= output_bytes ? 0 : std::min(output_bytes - gap, input_bytes);
}

LiveBytes ComputeLiveBytes(const Plan& plan, const PlanEntry& entry,
                           const std::vector<Lifetime>& lifetimes) {
  const size_t times = entry.steps.size() + 2;
  std::vector<int64_t> change(times + 1);
  std::vector<uint64_t> saving(times);
  for (size_t b = 0; b < lifetimes.size(); ++b) {
    const Lifetime& life = lifetimes[b];
    if (!life.used()) continue;
    const uint32_t bytes = PlacedBytes(plan.buffers[b]);
    change[life.first] += bytes;
    change[life.last + 1] -= bytes;
    if (life.heir < 0) continue;
    // One output can cover several inputs, but saves no more than its own size.
    const uint32_t heir_bytes = PlacedBytes(plan.buffers[life.heir]);
    saving[life.last] = std::min<uint64_t>(
        saving[life.last] + OverlapSaving(bytes, heir_bytes, life.lead), heir_bytes);
  }
  LiveBytes live;
  int64_t bytes = 0;
  for (size_t time = 0; time < times; ++time) {
    bytes += change[time];
    live.apart.push_back(bytes);
    live.least.push_back(bytes - saving[time]);
  }
  return live;
}

}  // namespace sprat
