#include "compiler/pipeline.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <set>

#include "compiler/bytes.h"
#include "compiler/catalog/offers.h"
#include "compiler/cost/cost_table.h"
#include "compiler/emit/c_text.h"
#include "compiler/error.h"
#include "compiler/interpreter_options.h"
#include "compiler/plan/copy_elision.h"
#include "compiler/plan/layout.h"
#include "compiler/plan/lifetimes.h"
#include "compiler/plan/lower.h"
#include "compiler/plan/merge_lookups.h"
#include "compiler/plan/moves.h"
#include "compiler/plan/peak.h"
#include "compiler/plan/stand_ins.h"
#include "compiler/plan/verify.h"
#include "compiler/select/selector.h"
#include "sprat/operators.h"

namespace sprat {
namespace {

// How many percent of RAM are worth one percent of time. On a board, kernels can spend any amount
// of it to hide the flash's waits, and a firmware has little to spare.
double RamExchangeRate(const CompileOptions& options) {
  if (options.goal == Goal::kRam) return 0.1;
  return options.machine.board ? 4 : 15;
}

// Steps name the operators of the optimized model; users know those of their own.
void RestoreOrigins(Plan& plan) {
  const auto restore = [&](PlanStep& step) {
    if (plan.passes.origins.empty()) return;
    const std::vector<int32_t>& origins = plan.passes.origins[step.subgraph][step.operators[0]];
    if (!origins.empty()) step.operators = origins;
  };
  std::ranges::for_each(plan.reset_steps, restore);
  std::ranges::for_each(plan.release_steps, restore);
  for (PlanEntry& entry : plan.entries) std::ranges::for_each(entry.steps, restore);
}

Plan OptimizeAndLower(Bytes model, const CompileOptions& options) {
  InterpreterOptions host(options);
  // Errors and warnings have to speak of the user's model.
  const std::vector<std::string> warnings = HostInterpreter(model, *host).warnings();
  PassReport report;
  std::vector<uint8_t> optimized;
  if (!options.reference) {
    optimized = Optimize(model,
                         {options.machine.core.target, options.goal, options.input_shapes,
                          host->resolver, options.passes},
                         &report);
    model = AsBytes(optimized);
  }
  const DeclaredOperators operators(
      options.custom_ops, DeclaredOperators::Use::kCompiled,
      options.reference ? kReferenceOperators : OffersFor(options.machine.core.target));
  host->resolver = &operators.resolver();
  host->load.compiler_extensions = !options.reference && report.skipped.empty();
  Plan plan = Lower(model, *host);
  plan.warnings = warnings;
  if (!report.skipped.empty()) {
    plan.warnings.push_back("the graph passes are skipped, which may cost time and RAM: " +
                            report.skipped);
  }
  plan.passes = std::move(report);
  RestoreOrigins(plan);
  return plan;
}

uint64_t StateBytes(Plan& plan) {
  std::set<int32_t> seen;
  uint64_t bytes = 0;
  ForEachUseIn(plan, [&](const PlanUse& use) {
    const PlanBuffer& buffer = plan.buffers[use.buffer];
    if (buffer.kind == PlanBuffer::Kind::kState && seen.insert(use.buffer).second) {
      bytes += buffer.bytes;
    }
  });
  return bytes;
}

uint64_t LeastBytes(Plan& plan) {
  uint64_t peak = 0;
  for (const PlanEntry& entry : plan.entries) {
    const LiveBytes live = ComputeLiveBytes(plan, entry, ComputeLifetimes(plan, entry));
    peak = std::max(peak, std::ranges::max(live.least));
  }
  return peak + StateBytes(plan);
}

// Lays the plan out, with moves if they are worth their time.
Plan LayOutWithMoves(Plan plan, const CompileOptions& options) {
  LayOut(plan, RegionsOf(options));
  const uint32_t worthwhile = plan.arena_bytes() / 32;
  if (options.reference || plan.activation_bytes <= plan.activation_bound + worthwhile) return plan;
  Plan moved = plan;
  if (!InsertMoves(moved)) return plan;
  LayOut(moved, RegionsOf(options));
  return moved.arena_bytes() + worthwhile < plan.arena_bytes() ? moved : plan;
}

// The choices for one plan with offers.
class PlanChoices {
 public:
  PlanChoices(Bytes model, const CompileOptions& options)
      : options_(options), offered_(MakeOfferedPlan(model, options)), pricing_(offered_, options_) {
    // Streaming costs flash, so that goal streams only to meet a limit.
    const bool may_stream = options.stream_rows && !options.reference &&
                            (options.goal != Goal::kFlash || options.ram_limit);
    for (size_t i = 0; i < offered_.entries.size(); ++i) {
      selectors_.emplace_back(offered_, i, pricing_, may_stream);
    }
  }

  Plan ForGoal() {
    const uint64_t state = StateBytes(offered_);
    Plan plan = offered_;
    for (const Selector& selector : selectors_) {
      selector.Apply(selector.BestBudget(RamExchangeRate(options_), state), plan);
    }
    return PlacePlan(std::move(plan), options_);
  }

  // Lowers the budget until the arena fits. If it never does, returns the smallest plan.
  Plan Within(uint32_t limit) const {
    std::set<uint64_t, std::greater<>> budgets;
    for (const Selector& selector : selectors_) {
      budgets.insert(selector.budgets().begin(), selector.budgets().end());
    }
    std::optional<Plan> smallest;
    for (const uint64_t budget : budgets) {
      const bool hopeless = RegionsOf(options_).empty() && budget > limit;
      if (hopeless && budget != *budgets.rbegin()) continue;
      Plan plan = offered_;
      for (const Selector& selector : selectors_) selector.Apply(budget, plan);
      plan = PlacePlan(std::move(plan), options_);
      if (plan.arena_bytes() <= limit) return plan;
      if (!smallest || plan.arena_bytes() < smallest->arena_bytes()) smallest = std::move(plan);
    }
    return std::move(smallest).value();
  }

 private:
  CompileOptions options_;
  Plan offered_;
  Pricing pricing_;
  std::deque<Selector> selectors_;
};

// The fastest plan that fits, or else the smallest.
Plan PlanWithin(Bytes model, CompileOptions options, uint32_t limit) {
  options.ram_limit = limit;
  Plan plan = PlanChoices(model, options).Within(limit);
  if (plan.arena_bytes() <= limit) return plan;
  // The passes too can save RAM. The second plan makes a limit of what `--optimize ram` needs fit.
  options.goal = Goal::kRam;
  PlanChoices lean(model, options);
  for (const Plan& other : {lean.Within(limit), lean.ForGoal()}) {
    if (plan.arena_bytes() > limit && other.arena_bytes() < plan.arena_bytes()) plan = other;
  }
  return plan;
}

// The kernels of application processors may pack weights to many times their size, and no formula
// says what that gains. Past this, the smaller kernels are taken.
bool IsBloated(const Plan& plan, Bytes model, const CompileOptions& options) {
  return BuiltInCostTable(options.machine.core.target).kernels.empty() && !options.reference &&
         options.goal != Goal::kFlash && plan.constants.size() > 2 * model.size() + 4096;
}

// A board's sizes are no demand, since its firmware needs room too; but a plan that cannot fit it
// gives way to one that can.
Plan PlanForBoard(Bytes model, CompileOptions options) {
  Plan plan = PlanChoices(model, options).ForGoal();
  if (IsBloated(plan, model, options)) {
    CompileOptions lean = options;
    lean.goal = Goal::kFlash;
    Plan small = PlanChoices(model, lean).ForGoal();
    if (small.constants.size() < plan.constants.size()) plan = std::move(small);
  }
  if (!options.machine.board || options.reference) return plan;
  const Board board = *options.machine.board;
  if (plan.constants.size() > board.flash_bytes && options.goal != Goal::kFlash) {
    options.goal = Goal::kFlash;
    Plan small = PlanChoices(model, options).ForGoal();
    if (small.constants.size() > board.flash_bytes) return plan;
    plan = std::move(small);
  }
  if (plan.arena_bytes() <= board.ram_bytes) return plan;
  Plan lean = PlanWithin(model, options, board.ram_bytes);
  return lean.arena_bytes() <= board.ram_bytes ? lean : plan;
}

}  // namespace

Plan MakeOfferedPlan(Bytes model, const CompileOptions& options) {
  Plan plan = OptimizeAndLower(model, options);
  SelectEntry(plan, options.signature);
  if (options.reference) return plan;
  MergeLookups(plan);
  OfferStandIns(plan, options.machine.core.target);
  FillUniformCopies(plan);
  const bool kept_copies = ElideCopies(plan, true);
  KeepStateInPlace(plan);
  if (!kept_copies) return plan;
  Plan bold = plan;
  ElideCopies(bold, false);
  KeepStateInPlace(bold);
  return LeastBytes(bold) <= LeastBytes(plan) ? bold : plan;
}

Plan PlacePlan(Plan plan, const CompileOptions& options) {
  plan = LayOutWithMoves(std::move(plan), options);
  if (const auto conflict = FindConflict(plan)) {
    throw Error("a fault in Sprat gave a wrong memory plan: " + *conflict);
  }
  return plan;
}

void SelectEntry(Plan& plan, const std::string& signature) {
  if (signature.empty()) return;
  const auto chosen = std::ranges::find(plan.entries, signature, &PlanEntry::signature);
  if (chosen == plan.entries.end()) {
    std::string known;
    for (const PlanEntry& entry : plan.entries) {
      if (!entry.signature.empty()) known += " " + CStringLiteral(entry.signature);
    }
    throw Error(fmt::format("the model has no signature {}; it has{}", CStringLiteral(signature),
                            known.empty() ? " none" : known));
  }
  std::rotate(plan.entries.begin(), chosen, chosen + 1);
}

Plan MakePlan(Bytes model, const CompileOptions& options) {
  if (!options.ram_limit) return PlanForBoard(model, options);
  Plan plan = PlanWithin(model, options, *options.ram_limit);
  if (plan.arena_bytes() <= *options.ram_limit) return plan;
  throw Error(fmt::format("the model needs at least {} bytes of RAM, over the limit of {}. {}",
                          plan.arena_bytes(), *options.ram_limit, DescribePeak(plan)));
}

}  // namespace sprat
