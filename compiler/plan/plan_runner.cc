#include "compiler/plan/plan_runner.h"

#include <algorithm>

#include "compiler/error.h"
#include "compiler/plan/layout.h"

namespace sprat {

PlanRunner::PlanRunner(const Plan& plan) : plan_(plan) {
  const auto add_region = [&](uint32_t bytes) {
    const MutableBytes region = regions_.emplace_back(bytes).span();
    std::ranges::fill(region, 0xA5);  // A device's RAM starts dirty too.
    return region.data();
  };
  memory_.base[kConstantRegion] = const_cast<uint8_t*>(plan.constants.data());
  memory_.base[kPersistentRegion] = add_region(plan.scratch_offset);
  memory_.base[kScratchRegion] = add_region(plan.activation_bytes);
  for (size_t i = 0; i < plan.region_bytes.size(); ++i) {
    memory_.base[kScratchRegion + 1 + i] = add_region(plan.region_bytes[i]);
  }
  std::fill_n(memory_.base[kPersistentRegion], plan.scratch_offset, 0);
  Run(MakeTable(plan.reset_steps));
  table_ = MakeTable(plan.entries[0].steps);
}

std::vector<CompiledStep> PlanRunner::MakeTable(const std::vector<PlanStep>& steps) {
  std::vector<CompiledStep> table;
  for (PlanStep& step : steps_.emplace_back(ExecutableSteps(steps))) {
    table.push_back({step.kernel.run, step.params.data()});
    if (step.members.empty()) continue;
    for (size_t i = 0; i < step.members.size(); ++i) {
      step.stages[i].kernel = step.members[i].kernel.run;
      step.stages[i].params = step.members[i].params.data();
    }
    streams_.push_back({step.stages.data(), static_cast<int32_t>(step.stages.size())});
    table.back().params = &streams_.back();
  }
  table.push_back({});
  return table;
}

void PlanRunner::Run(const std::vector<CompiledStep>& table) const {
  Check(Failure(RunSteps(table.data(), memory_), nullptr));
}

MutableBytes PlanRunner::input(size_t index) const {
  const PlanUse& use = plan_.entries[0].inputs.at(index).use;
  return {memory_.Resolve(plan_.AddressOf(use)), use.bytes};
}

Bytes PlanRunner::output(size_t index) const {
  const PlanUse& use = plan_.entries[0].outputs.at(index).use;
  return {memory_.Resolve(plan_.AddressOf(use)), use.bytes};
}

void PlanRunner::Invoke() const { Run(table_); }

}  // namespace sprat
