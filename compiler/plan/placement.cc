#include "compiler/plan/placement.h"

#include <algorithm>
#include <numeric>

namespace sprat {
namespace {

constexpr int64_t kUnplaced = -1;
constexpr int64_t kUnlimited = INT64_MAX;
// Counted in conflicts looked at.
constexpr size_t kSearchWork = 3'000'000;
constexpr size_t kTriesPerOrder = 8;
// Past this many live at once, a buffer gets memory of its own, which keeps the work linear.
constexpr size_t kMostLive = 512;

// An item may not start in the open interval from `below` under the other's start to `above` over.
struct Conflict {
  int32_t other;
  int64_t below;
  int64_t above;
};

struct Item {
  int32_t buffer;
  int64_t bytes;
  Lifetime life;
  bool hot;  // Scratch and line buffers are read many times over.
  bool exclusive = false;
  std::vector<Conflict> conflicts;
};

// How far below `upper` the item `lower` has to start.
int64_t Distance(const Item& lower, const Item& upper) {
  return upper.life.heir == lower.buffer ? std::min<int64_t>(lower.bytes, upper.life.lead)
                                         : lower.bytes;
}

std::vector<Item> ListItems(const Plan& plan, const std::vector<Lifetime>& lifetimes) {
  std::vector<Item> items;
  for (size_t b = 0; b < lifetimes.size(); ++b) {
    if (!lifetimes[b].used()) continue;
    const bool hot = plan.buffers[b].kind != PlanBuffer::Kind::kActivation;
    items.push_back({static_cast<int32_t>(b), PlacedBytes(plan.buffers[b]), lifetimes[b], hot});
  }
  std::ranges::stable_sort(items, {}, [](const Item& item) { return item.life.first; });

  std::vector<int32_t> live;
  for (int32_t i = 0; i < static_cast<int32_t>(items.size()); ++i) {
    Item& item = items[i];
    std::erase_if(live, [&](int32_t j) { return items[j].life.last < item.life.first; });
    item.exclusive = live.size() >= kMostLive;
    if (item.exclusive) continue;
    for (const int32_t j : live) {
      const int64_t below = Distance(item, items[j]);
      const int64_t above = Distance(items[j], item);
      item.conflicts.push_back({j, below, above});
      items[j].conflicts.push_back({i, above, below});
    }
    live.push_back(i);
  }
  return items;
}

// An order of the items, and where each lands when it takes the lowest free offset in turn. Some
// order always gives the best placement, so the search is over orders.
struct Attempt {
  bool Beats(const Attempt& other) const {
    return std::pair(height, crowding) < std::pair(other.height, other.crowding);
  }

  std::vector<int32_t> order;
  std::vector<int64_t> offsets;
  int64_t height = 0;
  int64_t crowding = 0;  // How far items stick out over the bound, in all.
};

class Search {
 public:
  Search(const std::vector<Item>& items, int64_t bound) : items_(items), bound_(bound) {}

  // Items that would end past `capacity` stay unplaced.
  Attempt Fit(std::vector<int32_t> order, int64_t capacity) {
    Attempt attempt = {std::move(order), std::vector<int64_t>(items_.size(), kUnplaced)};
    const auto place = [&](int32_t i, int64_t offset) {
      const int64_t end = offset + items_[i].bytes;
      if (end > capacity) return;
      attempt.offsets[i] = offset;
      attempt.height = std::max(attempt.height, end);
      attempt.crowding += std::max<int64_t>(end - bound_, 0);
    };
    for (const int32_t i : attempt.order) {
      if (!items_[i].exclusive) place(i, LowestFree(items_[i], attempt.offsets));
    }
    for (const int32_t i : attempt.order) {
      if (items_[i].exclusive) place(i, attempt.height);
    }
    return attempt;
  }

  template <typename Key>
  std::vector<int32_t> Sorted(std::vector<int32_t> order, Key key) const {
    std::ranges::stable_sort(order, std::greater(), [&](int32_t i) { return key(items_[i]); });
    return order;
  }

  Attempt Best(const std::vector<int32_t>& waiting) {
    const auto by_size = [](const Item& item) { return std::pair(item.bytes, item.life.first); };
    const auto latest_first = [](const Item& item) {
      return std::pair(!item.hot, item.life.first);
    };
    const auto by_area = [](const Item& item) {
      return item.bytes * (item.life.last - item.life.first + 1);
    };
    Attempt best = Fit(Sorted(waiting, by_size), kUnlimited);
    for (const auto& order : {Sorted(waiting, latest_first), Sorted(waiting, by_area), waiting}) {
      Attempt attempt = Fit(order, kUnlimited);
      if (attempt.Beats(best)) best = std::move(attempt);
    }
    // A handful of items have few orders, and the search need not come by each too often.
    size_t tries = waiting.size() > 1 ? kTriesPerOrder : 0;
    for (size_t n = 2; n <= waiting.size() && tries < kSearchWork; ++n) tries *= n;
    // Moves that change nothing are taken too, which lets the search cross plateaus.
    for (; best.height > bound_ && work_ < kSearchWork && tries > 0; --tries) {
      Attempt attempt = Fit(Perturbed(best), kUnlimited);
      if (!best.Beats(attempt)) best = std::move(attempt);
    }
    return best;
  }

  // If not all fit, those that are used most get the room.
  Attempt BestWithin(const std::vector<int32_t>& waiting, int64_t capacity) {
    Attempt attempt = Best(waiting);
    if (attempt.height <= capacity) return attempt;
    const auto hottest = [](const Item& item) { return std::pair(item.hot, item.bytes); };
    return Fit(Sorted(waiting, hottest), capacity);
  }

 private:
  int64_t LowestFree(const Item& item, const std::vector<int64_t>& offsets) {
    taken_.clear();
    for (const Conflict& conflict : item.conflicts) {
      const int64_t other = offsets[conflict.other];
      if (other != kUnplaced) taken_.emplace_back(other - conflict.below, other + conflict.above);
    }
    work_ += item.conflicts.size() + 1;
    std::ranges::sort(taken_);
    int64_t offset = 0;
    for (const auto& [from, to] : taken_) {
      if (offset <= from) break;
      offset = std::max(offset, to);
    }
    return offset;
  }

  size_t Random(size_t count) {
    seed_ = seed_ * 6364136223846793005U + 1442695040888963407U;
    return (seed_ >> 33) % count;
  }

  // Moves an item that sticks out, or one of its neighbours, and now and then any other.
  std::vector<int32_t> Perturbed(const Attempt& attempt) {
    std::vector<int32_t> order = attempt.order;
    std::vector<int32_t> high;
    for (const int32_t i : order) {
      if (attempt.offsets[i] + items_[i].bytes > bound_) high.push_back(i);
    }
    int32_t moved = high[Random(high.size())];
    for (size_t moves = 1 + Random(3); moves > 0; --moves) {
      for (size_t hops = Random(3); hops > 0 && !items_[moved].conflicts.empty(); --hops) {
        moved = items_[moved].conflicts[Random(items_[moved].conflicts.size())].other;
      }
      if (std::erase(order, moved) == 0) continue;
      order.insert(order.begin() + static_cast<ptrdiff_t>(Random(order.size() + 1)), moved);
    }
    return order;
  }

  const std::vector<Item>& items_;
  int64_t bound_;
  std::vector<std::pair<int64_t, int64_t>> taken_;
  size_t work_ = 0;
  uint64_t seed_ = 1;
};

}  // namespace

Placement PlaceEntry(const Plan& plan, const PlanEntry& entry,
                     const std::vector<RegionSpec>& regions) {
  const std::vector<Lifetime> lifetimes = ComputeLifetimes(plan, entry);
  const std::vector<Item> items = ListItems(plan, lifetimes);
  Placement placement = {.addresses = std::vector<Ref>(plan.buffers.size())};
  placement.bound = std::ranges::max(ComputeLiveBytes(plan, entry, lifetimes).least);

  std::vector<int32_t> waiting(items.size());
  std::iota(waiting.begin(), waiting.end(), 0);
  const auto accept = [&](const Attempt& attempt, uint32_t region) {
    std::erase_if(waiting, [&](int32_t i) {
      if (attempt.offsets[i] == kUnplaced) return false;
      placement.addresses[items[i].buffer] =
          Ref::At(region, static_cast<uint32_t>(attempt.offsets[i]));
      return true;
    });
  };

  const auto bound = static_cast<int64_t>(placement.bound);
  placement.region_bytes.resize(regions.size());
  for (const bool decoded_only : {true, false}) {
    for (uint32_t r = 0; r < regions.size(); ++r) {
      if (regions[r].decoded_only != decoded_only) continue;
      std::vector<int32_t> eligible = waiting;
      std::erase_if(eligible, [&](int32_t i) {
        return decoded_only && plan.buffers[items[i].buffer].kind != PlanBuffer::Kind::kDecoded;
      });
      const Attempt attempt = Search(items, std::min<int64_t>(bound, regions[r].bytes))
                                  .BestWithin(eligible, regions[r].bytes);
      placement.region_bytes[r] = static_cast<uint32_t>(attempt.height);
      accept(attempt, kScratchRegion + 1 + r);
    }
  }
  const Attempt attempt = Search(items, regions.empty() ? bound : 0).Best(waiting);
  placement.arena_bytes = attempt.height;
  accept(attempt, kScratchRegion);
  return placement;
}

}  // namespace sprat
