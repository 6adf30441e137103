// Makes a cost table from layers whose cycles are known.
#ifndef TOOLKIT_COST_FIT_H_
#define TOOLKIT_COST_FIT_H_

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "toolkit/cost/cost_table.h"
#include "toolkit/profile/profile.h"

namespace sprat {

struct CostSample {
  std::vector<KernelCall> calls;
  double cycles = 0;
};

// From an emulated or measured profile. Throws an Error if loops or branches hide how often each
// layer ran.
std::vector<CostSample> SamplesOf(const Profile& profile);

// A table of the general formulas alone.
CostTable FitGeneralCosts(const std::vector<CostSample>& samples);

// Searches for a formula for each kernel that has enough samples. A good one takes about a hundred.
std::map<std::string, Formula> FitKernelCosts(const std::vector<CostSample>& samples);

// For the few samples that a board gives: keeps the form of each formula in `base`, and scales it
// by its own kernel's samples, or else by all of them.
CostTable ScaleCostTable(CostTable base, const std::vector<CostSample>& samples);

struct FitQuality {
  std::string kernel;
  int samples = 0;
  double mean_error = 0;  // Relative.
  double worst_error = 0;
};

std::vector<FitQuality> AssessFit(const CostTable& table, const std::vector<CostSample>& samples);

// `sprat fit`: a table for the part that `profile` was measured on. Starts from `base`, or else the
// target's own table, or else general formulas.
struct FittedTable {
  CostTable table;
  std::vector<FitQuality> quality;
};

FittedTable FitToProfile(const Profile& profile, std::optional<CostTable> base);

Json ToJson(const FitQuality& quality);
std::string ToText(const std::vector<FitQuality>& qualities);

}  // namespace sprat

#endif  // TOOLKIT_COST_FIT_H_
