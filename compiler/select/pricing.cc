#include "compiler/select/pricing.h"

#include <algorithm>
#include <cmath>
#include <string_view>

#include "compiler/graph/operator_shapes.h"
#include "compiler/plan/dry_run.h"

namespace sprat {
namespace {

// The formulas are a few percent off, so a back end's first kernel stays unless another is clearly
// better. Two levels of one kernel share their error.
constexpr double kOtherKernelHandicap = 1.03;
constexpr double kOtherLevelHandicap = 1.002;
// For a loop whose turns depend on the data, and for a step that runs in the first invocation
// alone.
constexpr double kGuessedTurns = 8;
constexpr double kLeastTurns = 0.01;

// A model shares the flash with a firmware, so a small one is not worth slowing for its own size.
constexpr double kOtherFirmwareBytes = 32768;

// How many percent of flash are worth one percent of time. On a board it is worth less, since a
// plan that would not fit gives way to a smaller one.
double FlashExchangeRate(const CompileOptions& options) {
  if (options.goal == Goal::kFlash) return 0.1;
  return options.machine.board ? 6 : 3;
}

bool Knows(const CostModel& costs, const PlanStep& step) {
  return costs.table().kernels.contains(step.kernel.name);
}

}  // namespace

Pricing::Pricing(const Plan& plan, const CompileOptions& options)
    : plan_(plan),
      has_float_unit_(options.machine.core.has_float_unit),
      saves_flash_(options.goal == Goal::kFlash),
      built_in_(options.machine) {
  if (options.costs) given_.emplace(options.machine, options.costs.get());
  for (const PlanEntry& entry : plan.entries) {
    std::vector<PricedStep>& steps = entries_.emplace_back();
    std::vector<double>& turns = turns_.emplace_back();
    const std::vector<RunCount> counts = DryRunOf(plan, entry).counts;
    for (size_t i = 0; i < entry.steps.size(); ++i) {
      const double times =
          static_cast<double>(counts[i].times) * (counts[i].per_turn ? kGuessedTurns : 1);
      turns.push_back(entry.steps[i].label != 0 ? 0 : std::max(times, kLeastTurns));
      steps.push_back(PriceTime(entry.steps[i], turns.back()));
    }
  }
  PriceConstants(FlashExchangeRate(options));
  ChooseKernels();
}

const CostModel& Pricing::CostsOf(const std::string& kernel) const {
  return given_ && given_->table().kernels.contains(kernel) ? *given_ : built_in_;
}

double Pricing::CodePriceOf(const std::string& kernel) const {
  if (kernels_.contains(kernel)) return 0;
  std::set<std::string> more = kernels_;
  more.insert(kernel);
  return cycles_per_byte_ * (built_in_.CodeBytesOf(more) - built_in_.CodeBytesOf(kernels_));
}

bool Pricing::NeedsDeepStack(const PlanStep& step) const {
  const bool weighs = step.op == Op::kConv2d || step.op == Op::kFullyConnected;
  return !has_float_unit_ && weighs && step.shapes &&
         step.shapes->input(0)->type == DataType::kFloat32;
}

PricedStep Pricing::PriceTime(const PlanStep& step, double turns) const {
  PricedStep offers;
  // A kernel that the user's table lacks is taken to be as far from the built-in one as the fastest
  // kernel that it has.
  double fastest_given = INFINITY;
  double correction = 1;
  for (size_t i = 0; i < step.offer_count(); ++i) {
    PricedOffer offer = {i, step.offers.empty() ? &step : &step.offers[i]};
    offer.costs = &CostsOf(offer.step->kernel.name);
    const bool same_kernel = std::string_view(offer.step->kernel.name) == step.kernel.name;
    const bool comparable =
        Knows(*offer.costs, *offer.step) && (i == 0 || Knows(*offers[0].costs, step));
    // Without formulas only their sizes tell kernels apart.
    const bool by_size = saves_flash_ && built_in_.table().kernels.empty();
    if (!same_kernel && !comparable && !by_size) continue;
    const KernelCall call = CallOf(*offer.step, plan_);
    offer.weight = turns * (i == 0 ? 1 : same_kernel ? kOtherLevelHandicap : kOtherKernelHandicap);
    offer.time_price = offer.weight * offer.costs->CyclesOf(call);
    offers.push_back(offer);
    if (offer.costs == &built_in_) continue;
    if (const double usual = built_in_.CyclesOf(call); usual > 0 && usual < fastest_given) {
      fastest_given = usual;
      correction = offer.costs->CyclesOf(call) / usual;
    }
  }
  for (PricedOffer& offer : offers) {
    if (offer.costs != &built_in_) continue;
    offer.weight *= correction;
    offer.time_price *= correction;
  }
  return offers;
}

void Pricing::PriceConstants(double exchange) {
  const auto constants_of = [&](const PlanStep& step, auto&& visit) {
    for (const PlanUse& use : step.uses) {
      if (plan_.buffers[use.buffer].kind == PlanBuffer::Kind::kConstant) visit(use.buffer);
    }
  };
  // A constant is stored once, so the steps that could use it share its price.
  std::vector<int> users(plan_.buffers.size());
  for (const std::vector<PricedStep>& steps : entries_) {
    for (const PricedStep& step : steps) {
      std::set<int32_t> buffers;
      for (const PricedOffer& offer : step) {
        constants_of(*offer.step, [&](int32_t buffer) { buffers.insert(buffer); });
      }
      for (const int32_t buffer : buffers) ++users[buffer];
    }
  }
  double cycles = 1;
  double bytes = kOtherFirmwareBytes;
  std::set<std::string> kernels;
  for (std::vector<PricedStep>& steps : entries_) {
    for (PricedStep& step : steps) {
      for (PricedOffer& offer : step) {
        offer.flash_price = static_cast<double>(offer.step->params.size());
        constants_of(*offer.step, [&](int32_t buffer) {
          offer.flash_price += 1.0 * plan_.buffers[buffer].bytes / users[buffer];
        });
      }
      cycles += step[0].time_price;
      bytes += step[0].flash_price;
      kernels.insert(step[0].step->kernel.name);
    }
  }
  cycles_per_byte_ = cycles / (bytes + built_in_.CodeBytesOf(kernels)) / exchange;
  for (std::vector<PricedStep>& steps : entries_) {
    for (PricedStep& step : steps) {
      for (PricedOffer& offer : step) offer.flash_price *= cycles_per_byte_;
      std::ranges::stable_sort(step, {}, &PricedOffer::price);
    }
  }
}

// Infinite if that leaves a step without a kernel.
double Pricing::TotalWithout(const std::set<std::string>& banned,
                             std::set<std::string>* used) const {
  double total = 0;
  for (const std::vector<PricedStep>& steps : entries_) {
    for (const PricedStep& step : steps) {
      const auto allowed = std::ranges::find_if(step, [&](const PricedOffer& offer) {
        return !banned.contains(offer.step->kernel.name);
      });
      if (allowed == step.end()) return INFINITY;
      total += allowed->price();
      used->insert(allowed->step->kernel.name);
    }
  }
  return total + cycles_per_byte_ * built_in_.CodeBytesOf(*used);
}

// Code is paid for once, however many layers use it. So this gives up kernels one at a time, for as
// long as that lowers the total.
void Pricing::ChooseKernels() {
  std::set<std::string> banned;
  double total = TotalWithout(banned, &kernels_);
  for (bool improved = true; improved;) {
    improved = false;
    const std::set<std::string> earlier = banned;
    for (const std::string& kernel : std::set(kernels_)) {
      std::set<std::string> trial = earlier;
      trial.insert(kernel);
      std::set<std::string> used;
      const double without = TotalWithout(trial, &used);
      if (without >= total) continue;
      total = without;
      banned = std::move(trial);
      kernels_ = std::move(used);
      improved = true;
    }
  }
  // A shortage of RAM may still call for another kernel, which then pays for its own code.
  std::map<std::string, double> code_prices;
  for (std::vector<PricedStep>& steps : entries_) {
    for (PricedStep& step : steps) {
      for (PricedOffer& offer : step) {
        const auto [price, added] = code_prices.try_emplace(offer.step->kernel.name);
        if (added) price->second = CodePriceOf(price->first);
        offer.flash_price += price->second;
      }
      std::ranges::stable_sort(step, {}, &PricedOffer::price);
    }
  }
}

}  // namespace sprat
