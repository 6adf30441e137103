// Gives each way to run a step one number, its price: its cycles in an invocation, plus its flash
// at the goal's rate of exchange. Kernels whose code is not worth their speed are left out.
#ifndef COMPILER_SELECT_PRICING_H_
#define COMPILER_SELECT_PRICING_H_

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "compiler/compile.h"
#include "compiler/cost/step_calls.h"
#include "compiler/plan/plan.h"

namespace sprat {

struct PricedOffer {
  double price() const { return time_price + flash_price; }

  size_t index = 0;  // In PlanStep::offers.
  const PlanStep* step = nullptr;
  const CostModel* costs = nullptr;
  double weight = 1;  // From the cycles that `costs` gives one call to a price.
  double time_price = 0;
  double flash_price = 0;
};

// Cheapest first, and never empty.
using PricedStep = std::vector<PricedOffer>;

class Pricing {
 public:
  // `plan` and `options` must outlive this.
  Pricing(const Plan& plan, const CompileOptions& options);
  Pricing(const Pricing&) = delete;
  Pricing& operator=(const Pricing&) = delete;

  // For each step of the entry.
  const std::vector<PricedStep>& StepsOf(size_t entry) const { return entries_[entry]; }
  // How often a step counts.
  double TurnsOf(size_t entry, size_t step) const { return turns_[entry][step]; }
  // The model that knows the kernel best.
  const CostModel& CostsOf(const std::string& kernel) const;
  // Of the code that it would add.
  double CodePriceOf(const std::string& kernel) const;
  // Whether its stack and a stream's together would be more than a firmware expects.
  bool NeedsDeepStack(const PlanStep& step) const;

 private:
  PricedStep PriceTime(const PlanStep& step, double turns) const;
  void PriceConstants(double exchange);
  double TotalWithout(const std::set<std::string>& banned, std::set<std::string>* used) const;
  void ChooseKernels();

  const Plan& plan_;
  bool has_float_unit_;
  bool saves_flash_;
  CostModel built_in_;
  std::optional<CostModel> given_;
  std::vector<std::vector<PricedStep>> entries_;
  std::vector<std::vector<double>> turns_;
  double cycles_per_byte_ = 0;
  std::set<std::string> kernels_;  // Those that the cheapest offers use.
};

}  // namespace sprat

#endif  // COMPILER_SELECT_PRICING_H_
