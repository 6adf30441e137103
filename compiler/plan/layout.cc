#include "compiler/plan/layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <unordered_map>

#include "compiler/error.h"
#include "compiler/plan/placement.h"
#include "sprat/memory/buffer.h"

namespace sprat {
namespace {

uint32_t WithinLimit(uint64_t bytes, const char* what) {
  if (bytes > kMaxArenaBytes) {
    throw Error(fmt::format("the model needs {} bytes of {}, over the limit of {}", bytes, what,
                            kMaxArenaBytes));
  }
  return static_cast<uint32_t>(bytes);
}

// Equal constants are stored once, in the order of their first use.
void GatherConstants(Plan& plan) {
  plan.constants.assign(kBufferAlignment, 0);  // Offset 0 means absent.
  std::unordered_map<std::string_view, Ref> stored;
  ForEachUseIn(plan, [&](const PlanUse& use) {
    PlanBuffer& buffer = plan.buffers[use.buffer];
    if (buffer.kind != PlanBuffer::Kind::kConstant || buffer.address.present()) return;
    const std::string_view content(reinterpret_cast<const char*>(buffer.data.data()),
                                   buffer.data.size());
    const Ref next = Ref::At(kConstantRegion, WithinLimit(plan.constants.size(), "constants"));
    const auto [found, added] = stored.try_emplace(content, next);
    buffer.address = found->second;
    if (!added) return;
    plan.constants.insert(plan.constants.end(), buffer.data.begin(), buffer.data.end());
    plan.constants.resize(RoundUp<size_t>(plan.constants.size(), kBufferAlignment));
  });
}

void PlaceState(Plan& plan) {
  uint32_t end = plan.state_offset;
  ForEachUseIn(plan, [&](const PlanUse& use) {
    PlanBuffer& buffer = plan.buffers[use.buffer];
    if (buffer.kind != PlanBuffer::Kind::kState || buffer.address.present()) return;
    buffer.address = Ref::At(kPersistentRegion, end);
    end = WithinLimit(uint64_t{end} + PlacedBytes(buffer), "state");
  });
  plan.scratch_offset = RoundUp(end, kArenaAlignment);
}

void WriteAddresses(const Plan& plan, PlanStep& step) {
  for (const PlanUse& use : step.uses) {
    if (use.slot != PlanUse::kNoSlot) step.SetParamAt(use.slot, plan.AddressOf(use));
  }
  for (PlanStep& member : step.members) WriteAddresses(plan, member);
}

}  // namespace

void LayOut(Plan& plan, const std::vector<RegionSpec>& regions) {
  for (PlanBuffer& buffer : plan.buffers) buffer.address = {};
  GatherConstants(plan);
  plan.state_offset = static_cast<uint32_t>(regions.size()) * kRegionPointerBytes;
  PlaceState(plan);

  // Entries never run at once, so each has all of the memory.
  plan.activation_bytes = plan.activation_bound = 0;
  plan.region_bytes.assign(regions.size(), 0);
  for (const PlanEntry& entry : plan.entries) {
    const Placement placement = PlaceEntry(plan, entry, regions);
    WithinLimit(plan.scratch_offset + placement.arena_bytes, "arena");
    plan.activation_bytes = std::max<uint64_t>(plan.activation_bytes, placement.arena_bytes);
    plan.activation_bound = std::max<uint64_t>(plan.activation_bound, placement.bound);
    for (size_t i = 0; i < plan.region_bytes.size(); ++i) {
      plan.region_bytes[i] = std::max(plan.region_bytes[i], placement.region_bytes[i]);
    }
    for (size_t b = 0; b < plan.buffers.size(); ++b) {
      if (placement.addresses[b].present()) plan.buffers[b].address = placement.addresses[b];
    }
  }

  for (PlanStep& step : plan.reset_steps) WriteAddresses(plan, step);
  for (PlanStep& step : plan.release_steps) WriteAddresses(plan, step);
  for (PlanEntry& entry : plan.entries) {
    for (PlanStep& step : entry.steps) WriteAddresses(plan, step);
  }
}

std::vector<PlanStep> ExecutableSteps(const std::vector<PlanStep>& steps) {
  std::vector<PlanStep> executable;
  std::unordered_map<uint32_t, uint32_t> index_of_label;
  for (const PlanStep& step : steps) {
    if (step.label != 0) {
      index_of_label[step.label] = static_cast<uint32_t>(executable.size());
    } else {
      executable.push_back(step);
    }
  }
  for (PlanStep& step : executable) {
    if (step.jump != 0) step.SetParamAt(0, JumpParams{index_of_label.at(step.jump)});
  }
  return executable;
}

}  // namespace sprat
