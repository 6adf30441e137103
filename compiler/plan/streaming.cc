#include "compiler/plan/streaming.h"

#include <algorithm>
#include <cmath>

namespace sprat {
namespace {

constexpr int32_t kPixelChoices[] = {1, 12, 24, 48, 96, 192};
// Shorter chains in a large graph keep the search about linear.
constexpr size_t kLargeGraph = 400;
constexpr int32_t kLongestInLargeGraph = 6;
constexpr size_t kMostBudgets = 64;
// Below this, the code that streams is larger than the RAM that it saves.
constexpr uint64_t kLeastWorthStreaming = 1024;

}  // namespace

StreamPlanner::StreamPlanner(const Plan& plan, const PlanEntry& entry, Target target)
    : context_(plan, entry, target) {
  const uint64_t peak = std::ranges::max(context_.live.least);
  int32_t longest = entry.steps.size() > kLargeGraph ? kLongestInLargeGraph : kMaxStages;
  if (peak < kLeastWorthStreaming) longest = 1;
  for (int32_t first = 0; first < std::ssize(entry.steps); ++first) {
    candidates_.push_back({{first, first, 0}, context_.live.least[first + 1], 0});
    AddCandidatesFrom(first, std::min<int32_t>(longest, std::ssize(entry.steps) - first));
    if (context_.rows[first]) work_ += context_.rows[first]->work;
  }

  // Inputs and outputs exist whole whatever is chosen.
  const uint64_t floor = std::max(context_.live.least.front(), context_.live.least.back());
  budgets_ = {peak};
  overheads_ = {0};
  while (budgets_.size() < kMostBudgets && budgets_.back() > floor) {
    const Choice choice = Choose(budgets_.back() - budgets_.back() / 25 - 1);
    if (choice.parts.empty()) break;
    budgets_.push_back(std::max(choice.peak_bytes, floor));
    overheads_.push_back(choice.overhead);
  }
}

void StreamPlanner::AddCandidatesFrom(int32_t first, int32_t longest) {
  uint64_t unstreamed = context_.live.least[first + 1];
  for (int32_t last = first + 1; last < first + longest; ++last) {
    unstreamed = std::max(unstreamed, context_.live.least[last + 1]);
    for (const int32_t pixels : kPixelChoices) {
      const ChainSpec spec = {first, last, pixels};
      const std::optional<StreamChain> chain = StreamChain::Simulate(context_, spec);
      if (!chain) return;
      if (chain->peak_bytes() >= unstreamed) break;
      candidates_.push_back({spec, chain->peak_bytes(), chain->overhead()});
    }
  }
}

// The cheapest cover of the steps, by dynamic programming over where each part ends.
StreamPlanner::Choice StreamPlanner::Choose(uint64_t budget) const {
  const size_t count = context_.rows.size();
  std::vector<double> cost(count + 1, INFINITY);
  std::vector<const Candidate*> ending_at(count + 1);
  cost[0] = 0;
  for (const Candidate& candidate : candidates_) {
    const double total = cost[candidate.spec.first] + candidate.overhead;
    if (candidate.peak_bytes > budget || total >= cost[candidate.spec.last + 1]) continue;
    cost[candidate.spec.last + 1] = total;
    ending_at[candidate.spec.last + 1] = &candidate;
  }
  Choice choice = {.overhead = cost[count]};
  for (const Candidate* part = ending_at[count]; part != nullptr;
       part = ending_at[part->spec.first]) {
    choice.parts.push_back(part);
    choice.peak_bytes = std::max(choice.peak_bytes, part->peak_bytes);
  }
  std::ranges::reverse(choice.parts);
  return choice;
}

uint64_t StreamPlanner::BestBudget(double exchange, uint64_t fixed_bytes) const {
  const auto price = [&](size_t i) {
    return std::log1p(static_cast<double>(budgets_[i] + fixed_bytes)) +
           exchange * std::log1p(overheads_[i] / work_);
  };
  size_t best = 0;
  for (size_t i = 1; i < budgets_.size(); ++i) best = price(i) < price(best) ? i : best;
  return budgets_[best];
}

void StreamPlanner::Apply(uint64_t budget, Plan& plan, PlanEntry& entry) const {
  if (budget >= budgets_.front()) return;
  std::vector<PlanStep> steps;
  for (const Candidate* part : Choose(std::max(budget, budgets_.back())).parts) {
    if (part->spec.first == part->spec.last) {
      steps.push_back(std::move(entry.steps[part->spec.first]));
    } else {
      steps.push_back(StreamChain::Simulate(context_, part->spec)->Build(plan, entry));
    }
  }
  entry.steps = std::move(steps);
}

}  // namespace sprat
