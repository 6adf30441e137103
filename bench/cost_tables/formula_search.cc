#include "bench/cost_tables/formula_search.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include "bench/cost_tables/sparse_fit.h"
#include "compiler/catalog/catalog.h"

namespace sprat {
namespace {

using Names = std::vector<std::string>;
using Samples = std::vector<const CostSample*>;
using Quantity = std::function<double(const CostSample&)>;

constexpr size_t kSamplesPerTerm = 7;
constexpr size_t kMostTerms = 12;
constexpr size_t kMostMemoryTerms = 6;
// A term that fewer samples exercise would only memorize them.
constexpr size_t kLeastWitnesses = 4;
// Of a kernel's cycles. Less waiting than this is not worth a formula.
constexpr double kLeastShareOfWaits = 0.004;

const Names kGeneralTerms = {"calls", "multiplies", "adds", "nonlinear", "bytes_written"};
// For a kernel with few samples, and for one that serves many operators, whose other sizes mean
// different things.
const Names kPlainTerms = {"calls",
                           "pixels * channels",
                           "runs",
                           "pixels",
                           "macs",
                           "input_pixels * input_channels",
                           "pixels * channels * is_broadcast",
                           "pixels * channels * !is_broadcast",
                           "pixels * channels * taps",
                           "bytes_written",
                           "bytes_read",
                           "bytes_written/16",
                           "bytes_written%4",
                           "bytes_written%16",
                           "bytes_written * channels%2",
                           "bytes_written * !channels%4"};
const Names kDriverTerms = {"rows",           "rows * depth", "pixels",
                            "pixels * depth", "bytes_read",   "bytes_written"};
// What tends to send a kernel down another path.
const Names kConditions = {"is_1x1",
                           "!is_1x1",
                           "is_3x3",
                           "!is_3x3",
                           "is_strided",
                           "!is_strided",
                           "is_column",
                           "!is_column",
                           "is_dilated",
                           "!is_rectified",
                           "is_broadcast",
                           "!is_broadcast",
                           "!input_channels%4",
                           "!input_channels%8",
                           "!input_channels%16",
                           "!channels%4",
                           "!channels%16",
                           "!bytes_written%4",
                           "!border_pixels"};
const Names kPlaces = {"",
                       "pixels",
                       "batches",
                       "rows",
                       "columns",
                       "border_pixels",
                       "input_pixels",
                       "pixels/2",
                       "pixels/3",
                       "pixels/4",
                       "pixels/6",
                       "pixels/8",
                       "pixels%2",
                       "pixels%4",
                       "rows * columns/2",
                       "rows * columns/3",
                       "rows * columns/4",
                       "rows * columns/6",
                       "rows * columns/8"};

// The work between kernels makes no output of its own.
bool IsDriver(const CostSample& sample) {
  return sample.calls[0].op.empty() && sample.calls[0].workload[Size::kChannels] == 0;
}

Names Products(const Names& firsts, const Names& seconds) {
  Names products;
  for (const std::string& second : seconds) {
    for (const std::string& first : firsts) {
      std::string product = first;
      if (!first.empty() && !second.empty()) product += " * ";
      product += second;
      products.push_back(product.empty() ? "calls" : product);
    }
  }
  return products;
}

Names Joined(Names firsts, const Names& seconds) {
  firsts.insert(firsts.end(), seconds.begin(), seconds.end());
  return firsts;
}

// A kernel is nested loops over pixels, channels and depth, each unrolled or vectorized by a few.
// So its cost is a sum of products of one trip count from each. Simpler terms come first.
Names LoopTerms() {
  const Names channels = {"",           "channels",   "channels/2",  "channels/3",
                          "channels/4", "channels/8", "channels/16", "channels%4"};
  const Names depths = {"",
                        "depth",
                        "taps",
                        "inside_taps",
                        "filter_rows",
                        "input_channels",
                        "depth/2",
                        "depth/4",
                        "depth/8",
                        "depth/16",
                        "depth%4",
                        "filter_rows * row_depth/16",
                        "taps * input_channels/16",
                        "inside_taps * input_channels"};
  return Joined(
      Products(Products(kPlaces, channels), depths),
      {"runs", "bytes_written", "bytes_read", "bytes_written/4", "bytes_written/16",
       "bytes_written%4", "bytes_written%16", "macs", "nonlinear", "pixels * extra_constant_bytes",
       "pixels/2 * extra_constant_bytes", "pixels/4 * extra_constant_bytes"});
}

double SumOver(const CostSample& sample, const Term& term) {
  double sum = 0;
  for (const KernelCall& call : sample.calls) sum += call.times * term.Of(call.workload);
  return sum;
}

// The error that counts is relative to the cycles, with a little more weight on the large layers,
// which decide a model's total.
double WeightOf(const CostSample& sample) { return std::pow(sample.cycles, 0.2) / sample.cycles; }

struct Candidates {
  Names expected;  // By the kernel's descriptor.
  Names others;
};

Formula FitFormula(const Candidates& names, const Samples& samples, const Quantity& quantity,
                   size_t most_terms = kMostTerms) {
  std::vector<Term> terms;
  std::vector<Column> columns;
  std::set<Column> seen;
  size_t expected = 0;
  for (const std::string& name : Joined(names.expected, names.others)) {
    const Term term(name);
    Column column;
    for (const CostSample* sample : samples) {
      column.push_back(SumOver(*sample, term) * WeightOf(*sample));
    }
    const size_t witnesses = column.size() - std::ranges::count(column, 0.0);
    if (witnesses < std::min(kLeastWitnesses, samples.size()) || !seen.insert(column).second) {
      continue;
    }
    expected += std::ranges::count(names.expected, name) > 0 ? 1 : 0;
    terms.push_back(term);
    columns.push_back(std::move(column));
  }
  Column wanted;
  for (const CostSample* sample : samples) wanted.push_back(quantity(*sample) * WeightOf(*sample));
  Formula formula;
  for (const auto& [index, price] :
       FitSparse(columns, wanted, expected,
                 std::clamp<size_t>(samples.size() / kSamplesPerTerm, 3, most_terms))) {
    formula.prices.emplace_back(terms[index], price);
  }
  return formula;
}

double WorkOf(const CostSample& sample) {
  return sample.cycles - static_cast<double>(sample.waits.total());
}

Names TermsOf(const Formula& formula) {
  Names names;
  for (const auto& [term, price] : formula.prices) names.push_back(term.text());
  return names;
}

// What a kernel that works in such tiles is likely to spend its time on.
Names TileTerms(const Tile& tile) {
  const std::string pixels = "pixels/" + std::to_string(tile.pixels);
  const std::string channels = "channels/" + std::to_string(tile.channels);
  const std::string depth = "depth/" + std::to_string(tile.depth);
  Names terms =
      Products({"", "batches", "rows", "border_pixels", "pixels", pixels}, {"", channels});
  terms =
      Joined(terms, Products({"pixels", pixels}, {"channels", depth, channels + " * " + depth}));
  // A tile may stop at the end of a row, and a column is then taken as one row.
  const std::string in_rows = "rows * columns/" + std::to_string(tile.pixels) + " * " + channels;
  if (tile.pixels > 1) {
    terms = Joined(terms, {in_rows + " * !is_column", in_rows + " * filter_rows * !is_column",
                           pixels + " * " + channels + " * is_column"});
  }
  return Joined(terms, {"pixels * channels * depth", "batches * channels * depth", "runs",
                        "border_pixels * filter_rows", "border_pixels * depth",
                        "pixels * filter_rows * !is_1x1", "input_pixels * input_channels"});
}

// The terms to choose the kernel's formulas from.
Candidates CandidatesFor(const std::string& kernel, const Samples& samples) {
  if (IsDriver(*samples[0])) return {{"rows", "pixels * depth", "bytes_written"}, kDriverTerms};
  if (!FindKernel(kernel)->tuned()) return {{"calls"}, kPlainTerms};
  const Names usual = {"calls",
                       "pixels",
                       "pixels * channels",
                       "pixels * depth",
                       "pixels * channels * depth",
                       "channels/8 * depth",
                       "input_pixels * input_channels",
                       "bytes_written"};
  Candidates names = {TileTerms(FindKernel(kernel)->traits.tile), LoopTerms()};
  const Names chosen = TermsOf(FitFormula(names, samples, WorkOf));
  names.others = Joined(names.others, Products(Joined(usual, chosen), kConditions));
  return names;
}

MemoryFormulas FitMemory(const Names& candidates, const Samples& samples,
                         const FlashTiming& flash) {
  // `cycles` gives the waits to explain, and one of those is `unit` of the formula's.
  const auto fit = [&](const Names& names, const Quantity& cycles, double unit) {
    double share = 0;
    for (const CostSample* sample : samples) share += cycles(*sample) / sample->cycles;
    if (share < kLeastShareOfWaits * static_cast<double>(samples.size())) return Formula();
    return FitFormula(
        {{names[0]}, names}, samples,
        [&](const CostSample& sample) { return cycles(sample) * unit; }, kMostMemoryTerms);
  };
  const double bytes_per_wait = 1.0 * flash.read_bytes / flash.wait_cycles;
  // The model itself counts the first reading of constants that then stay in the cache.
  const Term all("cold * constant_bytes");
  const Term spilled("cold * constant_bytes * spill");
  const auto further_data = [&](const CostSample& sample) {
    return static_cast<double>(sample.waits.data) -
           (SumOver(sample, all) - SumOver(sample, spilled)) / bytes_per_wait;
  };
  const Names repeated = {"rows",    "pixels", "pixels * channels", "pixels * channels * depth",
                          "batches", "runs"};
  Names data =
      Joined({"cold"}, Products(Products(kPlaces, {"constant_bytes"}), {"spill", "tile_spill"}));
  data = Joined(data, Products(repeated, {"spill", "tile_spill", "code_spill"}));
  const Names code = Joined(
      {"cold_code"}, Products(Names(candidates.begin() + 1, candidates.end()), {"code_spill"}));
  return {
      fit(
          code, [](const CostSample& sample) { return static_cast<double>(sample.waits.code); },
          bytes_per_wait),
      fit(data, further_data, bytes_per_wait),
      fit(
          candidates,
          [](const CostSample& sample) { return static_cast<double>(sample.waits.unaligned); }, 1)};
}

}  // namespace

void SearchFormulas(const std::vector<CostSample>& samples, const FlashTiming& flash,
                    CostTable& table) {
  // A kernel without a formula is a plain one, so the tuned kernels say nothing about it.
  Samples integers;
  Samples floats;
  for (const auto& [kernel, group] : SamplesByKernel(samples)) {
    const Candidates candidates = CandidatesFor(kernel, group);
    table.kernels[kernel] = FitFormula(candidates, group, WorkOf);
    table.memory[kernel] =
        FitMemory(IsDriver(*group[0]) ? Joined({"calls"}, candidates.others) : candidates.others,
                  group, flash);
    if (IsDriver(*group[0]) || FindKernel(kernel)->tuned()) continue;
    for (const CostSample* sample : group) {
      (sample->calls[0].is_float ? floats : integers).push_back(sample);
    }
  }
  if (integers.empty() && floats.empty()) return;
  table.general = FitFormula({{}, kGeneralTerms}, integers.empty() ? floats : integers, WorkOf);
  if (!floats.empty()) table.general_float = FitFormula({{}, kGeneralTerms}, floats, WorkOf);
}

}  // namespace sprat
