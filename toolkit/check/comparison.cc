#include "toolkit/check/comparison.h"

#include <fmt/format.h>

#include <cmath>

#include "compiler/json.h"
#include "toolkit/check/memory_need.h"
#include "toolkit/profile/profile.h"
#include "toolkit/text/quantity.h"
#include "toolkit/text/text_table.h"

namespace sprat {

CompiledCost PredictCost(Bytes model, const Machine& machine) {
  const CompileOptions build{.machine = machine};
  PlannedModel planned = PlanModel(model, DescribeModel(model, {}), build);
  const MemoryNeed need = CompiledNeed(planned.plan, machine.core);
  CompiledCost cost{.ram_bytes = need.ram_bytes, .flash_bytes = need.constant_bytes};
  if (!CanPredict(build)) return cost;
  cost.flash_bytes += planned.CodeBytes();
  cost.cycles = std::round(Predict(std::move(planned)).total.cycles);
  return cost;
}

Json ToJson(const CompiledCost& cost) {
  return {
      {"cycles", cost.cycles}, {"ram_bytes", cost.ram_bytes}, {"flash_bytes", cost.flash_bytes}};
}

Json ToJson(const CostComparison& comparison) {
  return {
      {"machine", comparison.machine}, {"before", comparison.before}, {"after", comparison.after}};
}

std::string ToText(const CostComparison& comparison) {
  const auto& [machine, before, after] = comparison;
  TextTable table(
      {{"predicted for " + machine}, {"before", true}, {"after", true}, {"after / before", true}});
  const auto add = [&](const char* what, uint64_t from, uint64_t to) {
    table.Add({what, Grouped(from), Grouped(to),
               Percent(static_cast<double>(to), static_cast<double>(from))});
  };
  if (before.cycles && after.cycles) {
    add("cycles per invocation", std::llround(*before.cycles), std::llround(*after.cycles));
  }
  add("RAM, bytes", before.ram_bytes, after.ram_bytes);
  add("flash, bytes", before.flash_bytes, after.flash_bytes);
  return table.ToText();
}

}  // namespace sprat
