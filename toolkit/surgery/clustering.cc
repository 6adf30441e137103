#include "toolkit/surgery/clustering.h"

#include <algorithm>
#include <limits>

namespace sprat {
namespace {

constexpr size_t kMostBins = 1024;

// Running totals over sorted values, at each place where a cluster may end.
struct Boundary {
  double last;  // The largest value before it.
  double count;
  double sum;
};

std::vector<Boundary> FindBoundaries(std::vector<double> values) {
  std::ranges::sort(values);
  size_t distinct = 1;
  for (size_t i = 1; i < values.size(); ++i) distinct += values[i] != values[i - 1] ? 1 : 0;
  const double width = distinct > kMostBins ? (values.back() - values.front()) / kMostBins : 0;
  std::vector<Boundary> boundaries(1);
  double start = 0;
  for (const double value : values) {
    if (boundaries.size() == 1 || value > start + width) {
      boundaries.push_back(boundaries.back());
      start = value;
    }
    boundaries.back() = {value, boundaries.back().count + 1, boundaries.back().sum + value};
  }
  return boundaries;
}

// Clusters of sorted values are runs, so the best k + 1 follow from the best k of each prefix. The
// squared error is a constant less the sum of sum^2 / count, which is therefore made largest.
class Splitter {
 public:
  explicit Splitter(const std::vector<Boundary>& boundaries)
      : boundaries_(boundaries), scores_(boundaries.size(), kImpossible) {
    scores_[0] = 0;
  }

  // The boundaries at which the clusters end, ascending.
  std::vector<size_t> Split(size_t count) {
    const size_t last = boundaries_.size() - 1;
    std::vector<std::vector<size_t>> starts(count, std::vector<size_t>(last + 1));
    for (size_t k = 0; k < count; ++k) {
      const std::vector<double> previous = scores_;
      std::ranges::fill(scores_, kImpossible);
      Extend(previous, {k + 1, last + 1}, {k, last}, starts[k]);
    }
    std::vector<size_t> ends(count, last);
    for (size_t k = count - 1; k > 0; --k) ends[k - 1] = starts[k][ends[k]];
    return ends;
  }

 private:
  static constexpr double kImpossible = -std::numeric_limits<double>::infinity();

  struct Range {
    size_t begin;
    size_t end;
  };

  // The best start of the last cluster never moves left as its end moves right, which halves the
  // search at each level.
  // NOLINTNEXTLINE(misc-no-recursion): eleven levels at most.
  void Extend(const std::vector<double>& previous, Range ends, Range starts,
              std::vector<size_t>& best) {
    if (ends.begin >= ends.end) return;
    const size_t end = (ends.begin + ends.end) / 2;
    for (size_t start = starts.begin; start < std::min(starts.end, end); ++start) {
      const double sum = boundaries_[end].sum - boundaries_[start].sum;
      const double score =
          previous[start] + sum * sum / (boundaries_[end].count - boundaries_[start].count);
      if (score <= scores_[end]) continue;
      scores_[end] = score;
      best[end] = start;
    }
    Extend(previous, {ends.begin, end}, {starts.begin, best[end] + 1}, best);
    Extend(previous, {end + 1, ends.end}, {best[end], starts.end}, best);
  }

  const std::vector<Boundary>& boundaries_;
  std::vector<double> scores_;
};

}  // namespace

void Cluster(std::vector<double>& values, size_t count) {
  if (values.empty()) return;
  const std::vector<Boundary> boundaries = FindBoundaries(values);
  std::vector<double> limits;
  std::vector<double> means;
  size_t start = 0;
  for (const size_t end : Splitter(boundaries).Split(std::min(count, boundaries.size() - 1))) {
    limits.push_back(boundaries[end].last);
    means.push_back((boundaries[end].sum - boundaries[start].sum) /
                    (boundaries[end].count - boundaries[start].count));
    start = end;
  }
  for (double& value : values) {
    value = means[std::ranges::lower_bound(limits, value) - limits.begin()];
  }
}

}  // namespace sprat
