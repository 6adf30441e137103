#include "compiler/plan/merge_lookups.h"

#include "compiler/plan/use_index.h"
#include "sprat/kernels/reference/lookup.h"

namespace sprat {
namespace {

constexpr uint32_t kInput = offsetof(LookupParams, input);
constexpr uint32_t kOutput = offsetof(LookupParams, output);
constexpr uint32_t kTable = offsetof(LookupParams, table);

// Whether `second` alone reads what `first` writes.
bool Feeds(const Plan& plan, const UseIndex& index, const PlanStep& first, const PlanStep& second) {
  if (first.kernel.run != &Lookup8 || second.kernel.run != &Lookup8) return false;
  const PlanUse& link = *first.UseAt(kOutput);
  return link.SameRange(*second.UseAt(kInput)) && plan.buffers[link.buffer].transient() &&
         index.UsesOf(link.buffer).size() == 2;
}

int32_t AddComposedTable(Plan& plan, const PlanUse& first, const PlanUse& second) {
  const int32_t table = plan.AddBuffer(PlanBuffer::Kind::kConstant, kLookupEntries);
  for (const uint8_t value : plan.buffers[first.buffer].data) {
    plan.buffers[table].data.push_back(plan.buffers[second.buffer].data[value]);
  }
  return table;
}

}  // namespace

void MergeLookups(Plan& plan) {
  for (PlanEntry& entry : plan.entries) {
    UseIndex index(plan, entry);
    for (size_t i = 1; i < entry.steps.size(); ++i) {
      PlanStep& first = entry.steps[i - 1];
      PlanStep& second = entry.steps[i];
      if (!Feeds(plan, index, first, second)) continue;
      for (PlanUse& use : second.uses) {
        if (use.slot == kInput) use = *first.UseAt(kInput);
        if (use.slot == kTable) use.buffer = AddComposedTable(plan, *first.UseAt(kTable), use);
      }
      second.operators.insert(second.operators.begin(), first.operators.begin(),
                              first.operators.end());
      first.kernel = {};
    }
    index.EraseRemoved();
  }
}

}  // namespace sprat
