#include "toolkit/cost/sparse_fit.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

namespace sprat {
namespace {

// Below this share of its square norm, what is new in a column is rounding noise.
constexpr double kIndependence = 1e-7;
// A relative error this small is not worth another term.
constexpr double kGoodEnough = 2e-3;

double Dot(const Column& a, const Column& b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
}

void AddScaled(const Column& addend, double factor, Column& sum) {
  for (size_t i = 0; i < sum.size(); ++i) sum[i] += factor * addend[i];
}

// Takes the part along the unit vector `direction` out of `column`, and returns its length.
double Remove(const Column& direction, Column& column) {
  const double length = Dot(direction, column);
  AddScaled(direction, -length, column);
  return length;
}

struct Solution {
  std::vector<size_t> chosen;
  std::vector<double> weights;
  std::vector<Column> triangle;  // The R of the chosen columns' QR decomposition.
  Column residual;
};

class Search {
 public:
  Search(const std::vector<Column>& columns, const Column& wanted)
      : columns_(columns), wanted_(wanted), with_wanted_(ProductsWith(wanted)) {
    for (const Column& column : columns) norms_.push_back(Dot(column, column));
  }

  // Least squares by QR, dropping columns until every weight is positive.
  Solution Solve(std::vector<size_t> chosen) const {
    const size_t count = chosen.size();
    Solution solution{chosen, std::vector<double>(count), {count, Column(count)}, wanted_};
    std::vector<Column>& triangle = solution.triangle;
    std::vector<Column> basis;
    for (size_t j = 0; j < count; ++j) {
      Column column = columns_[chosen[j]];
      for (size_t i = 0; i < j; ++i) triangle[i][j] = Remove(basis[i], column);
      triangle[j][j] = std::sqrt(Dot(column, column));
      for (double& value : column) value /= triangle[j][j];
      solution.weights[j] = Remove(column, solution.residual);
      basis.push_back(std::move(column));
    }
    for (size_t j = count; j-- > 0;) {
      solution.weights[j] /= triangle[j][j];
      for (size_t i = 0; i < j; ++i) solution.weights[i] -= triangle[i][j] * solution.weights[j];
    }
    const auto lowest = std::ranges::min_element(solution.weights);
    if (count == 0 || *lowest > 0) return solution;
    chosen.erase(chosen.begin() + (lowest - solution.weights.begin()));
    return Solve(std::move(chosen));
  }

  // Adds the column that would remove the most error.
  Solution Grow(const Solution& from) {
    // For every column: its product with the residual, and the square norm of what is new in it.
    Column along = with_wanted_;
    Column fresh = norms_;
    std::vector<Column> lengths;  // Along each direction of the chosen columns' basis.
    for (size_t k = 0; k < from.chosen.size(); ++k) {
      Column length = ProductsWithColumn(from.chosen[k]);
      AddScaled(length, -from.weights[k], along);
      for (size_t i = 0; i < k; ++i) AddScaled(lengths[i], -from.triangle[i][k], length);
      for (size_t j = 0; j < length.size(); ++j) {
        length[j] /= from.triangle[k][k];
        fresh[j] -= length[j] * length[j];
      }
      lengths.push_back(std::move(length));
    }
    std::optional<size_t> best;
    double best_gain = 0;
    for (size_t j = 0; j < columns_.size(); ++j) {
      if (along[j] <= 0 || fresh[j] <= kIndependence * norms_[j]) continue;
      if (const double gain = along[j] * along[j] / fresh[j]; gain > best_gain * (1 + 1e-6)) {
        best = j;
        best_gain = gain;
      }
    }
    if (!best) return from;
    std::vector<size_t> chosen = from.chosen;
    chosen.push_back(*best);
    return Solve(std::move(chosen));
  }

  Solution Without(const Solution& from, size_t position) const {
    std::vector<size_t> chosen = from.chosen;
    chosen.erase(chosen.begin() + static_cast<ptrdiff_t>(position));
    return Solve(std::move(chosen));
  }

  // Lower is better. An information criterion that charges each term for having been picked from so
  // many.
  double Score(const Solution& solution) const {
    const auto samples = static_cast<double>(wanted_.size());
    const double error = Dot(solution.residual, solution.residual) / Dot(wanted_, wanted_);
    return samples * std::log(error + kGoodEnough * kGoodEnough) +
           static_cast<double>(solution.chosen.size()) *
               std::log(samples * static_cast<double>(columns_.size()));
  }

 private:
  Column ProductsWith(const Column& other) const {
    Column products;
    for (const Column& column : columns_) products.push_back(Dot(column, other));
    return products;
  }

  const Column& ProductsWithColumn(size_t index) {
    if (!products_.contains(index)) products_[index] = ProductsWith(columns_[index]);
    return products_[index];
  }

  const std::vector<Column>& columns_;
  const Column& wanted_;
  Column with_wanted_;
  Column norms_;
  std::map<size_t, Column> products_;
};

}  // namespace

std::map<size_t, double> FitSparse(const std::vector<Column>& columns, const Column& wanted,
                                   size_t most_terms) {
  Search search(columns, wanted);
  Solution best = search.Grow(search.Solve({}));
  const auto take_if_better = [&](Solution other) {
    const bool better = search.Score(other) < search.Score(best) - 1e-3;
    if (better) best = std::move(other);
    return better;
  };
  // Two terms may pay together where neither does alone, so look past the first that does not.
  Solution ahead = best;
  for (size_t i = 1; i < 2 * most_terms && ahead.chosen.size() < most_terms; ++i) {
    ahead = search.Grow(ahead);
    take_if_better(ahead);
  }
  for (bool improved = true; improved;) {
    improved = false;
    while (best.chosen.size() < most_terms && take_if_better(search.Grow(best))) improved = true;
    // An early choice is often a compromise between two later ones: try to drop or swap each.
    for (size_t position = 0; position < best.chosen.size(); ++position) {
      const Solution smaller = search.Without(best, position);
      if (!smaller.chosen.empty() && take_if_better(smaller)) improved = true;
      if (take_if_better(search.Grow(smaller))) improved = true;
    }
  }
  std::map<size_t, double> weights;
  for (size_t j = 0; j < best.chosen.size(); ++j) weights[best.chosen[j]] = best.weights[j];
  return weights;
}

}  // namespace sprat
