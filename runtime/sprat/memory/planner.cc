#include "sprat/memory/planner.h"

#include "sprat/base/config.h"
#include "sprat/memory/buffer.h"

namespace sprat {
namespace {

// A strategy is a combination of these bits.
constexpr uint32_t kPreferHigh = 1;
constexpr uint32_t kLargestFirst = 2;
constexpr uint32_t kStrategyCount = 4;

// Taking the largest first is quadratic, so a big graph is placed in program order only.
constexpr uint32_t kMostBuffersBySize = 400;
// A buffer with more conflicts than this goes on top. The bound drops once the work is spent.
constexpr uint32_t kManyConflicts = 256;
constexpr uint32_t kFewConflicts = 16;
constexpr uint32_t kWorkBudget = 1U << 22;

// How far below `upper` the buffer `lower` has to start.
int32_t Distance(const Buffer& lower, const Buffer& upper) {
  const auto whole = static_cast<int32_t>(lower.bytes);
  const bool succeeds = lower.is_whole_output && lower.first == upper.last;
  return succeeds ? Min(whole, upper.lead) : whole;
}

// One attempt. Positions may be negative: an output that overlaps its input lies below it, so the
// layout grows both ways and is shifted at the end.
class Layout {
 public:
  Layout(const Workspace& workspace, Handle first, const RegionRequest& request, uint32_t strategy)
      : workspace_(workspace), first_(first), request_(request), strategy_(strategy) {}

  SPRAT_COLD void Build() {
    for (Handle h = first_; h != 0; h = At(h).next) {
      At(h).in_layout = false;
      if (At(h).pinned() && request_.region == kScratchRegion) Pin(h);
      MarkLive(h);
    }
    live_ = 0;
    if (by_size()) {
      for (Handle h = NextLargest(0); h != 0; h = NextLargest(h)) Place(h);
      return;
    }
    for (Handle h = first_; h != 0; h = At(h).next) {
      Place(h);
      MarkLive(h);
    }
  }

  int32_t low() const { return low_; }
  uint32_t span() const { return static_cast<uint32_t>(high_ - low_); }
  // Leaving less out matters more than a short span.
  uint64_t cost() const { return left_out_ << 24 | span() / 32; }

 private:
  Buffer& At(Handle handle) const { return workspace_.Temporary<Buffer>(handle); }
  bool by_size() const { return (strategy_ & kLargestFirst) != 0; }

  // Of equal sizes the later comes first, since its input can then be put just above it.
  uint64_t Rank(Handle handle) const { return uint64_t{At(handle).bytes} << 32 | handle; }

  Handle NextLargest(Handle previous) const {
    const uint64_t bound = previous != 0 ? Rank(previous) : UINT64_MAX;
    Handle best = 0;
    for (Handle h = first_; h != 0; h = At(h).next) {
      if (Rank(h) < bound && (best == 0 || Rank(h) > Rank(best))) best = h;
    }
    return best;
  }

  // For a sweep in program order, which then need not look at buffers that have died.
  void MarkLive(Handle handle) {
    if (!At(handle).in_layout) return;
    At(handle).next_live = live_;
    live_ = handle;
  }

  // Lists the placed buffers that are live with `buffer`: those that the sweep has passed, and
  // those from `ahead` on. Returns how many, or gives up at one more than `most`.
  SPRAT_NOINLINE uint32_t GatherConflicts(const Buffer& buffer, Handle ahead, uint32_t most) {
    uint32_t count = 0;
    conflicts_ = 0;
    for (Handle* link = &live_; *link != 0 && count <= most;) {
      Buffer& other = At(*link);
      if (other.last < buffer.first) {
        *link = other.next_live;
        continue;
      }
      other.next_conflict = conflicts_;
      conflicts_ = *link;
      ++count;
      link = &other.next_live;
    }
    for (Handle h = ahead; h != 0 && count <= most && At(h).first <= buffer.last; h = At(h).next) {
      if (!At(h).in_layout || At(h).last < buffer.first) continue;
      At(h).next_conflict = conflicts_;
      conflicts_ = h;
      ++count;
    }
    return count;
  }

  int32_t SpanWith(const Buffer& buffer, int32_t position) const {
    return Max(high_, position + static_cast<int32_t>(buffer.bytes)) - Min(low_, position);
  }

  SPRAT_NOINLINE bool IsFree(const Buffer& buffer, int32_t position) const {
    for (Handle h = conflicts_; h != 0; h = At(h).next_conflict) {
      const Buffer& other = At(h);
      if (buffer.pinned() && other.stage == Buffer::Stage::kNested) continue;
      if (position > other.position - Distance(buffer, other) &&
          position < other.position + Distance(other, buffer)) {
        return false;
      }
    }
    return true;
  }

  // Moves the buffer to `position` if that is free and better than where it is.
  SPRAT_NOINLINE void Consider(Buffer& buffer, int32_t position) const {
    const int32_t growth = SpanWith(buffer, position) - SpanWith(buffer, buffer.position);
    const bool preferred = (position > buffer.position) == ((strategy_ & kPreferHigh) != 0);
    if (growth > 0 || (growth == 0 && !preferred) || (pinned_ && position < 0)) return;
    if (IsFree(buffer, position)) buffer.position = position;
  }

  SPRAT_NOINLINE void Add(Handle handle) {
    Buffer& buffer = At(handle);
    low_ = Min(low_, buffer.position);
    high_ = Max(high_, buffer.position + static_cast<int32_t>(buffer.bytes));
    buffer.in_layout = true;
  }

  void Pin(Handle handle) {
    const Buffer& buffer = At(handle);
    pinned_ = true;
    GatherConflicts(buffer, 0, UINT32_MAX);
    if ((buffer.stage == Buffer::Stage::kNested || IsFree(buffer, buffer.position)) &&
        static_cast<uint32_t>(SpanWith(buffer, buffer.position)) <= request_.capacity) {
      Add(handle);
    }
  }

  SPRAT_NOINLINE void Place(Handle handle) {
    Buffer& buffer = At(handle);
    if (buffer.stage != Buffer::Stage::kWaiting ||
        (request_.decoded_only && buffer.kind != BufferKind::kDecoded)) {
      return;
    }
    const auto bytes = static_cast<int32_t>(buffer.bytes);
    buffer.position = high_;
    const uint32_t most = work_ < kWorkBudget ? kManyConflicts : kFewConflicts;
    // In program order, only pinned buffers are placed ahead.
    const Handle ahead = by_size() ? first_ : pinned_ ? buffer.next : 0;
    if (const uint32_t count = GatherConflicts(buffer, ahead, most); count <= most) {
      work_ += count * count;
      Consider(buffer, low_);
      Consider(buffer, high_ - bytes);
      for (Handle h = conflicts_; h != 0; h = At(h).next_conflict) {
        Consider(buffer, At(h).position - Distance(buffer, At(h)));
        Consider(buffer, At(h).position + Distance(At(h), buffer));
      }
    }
    if (static_cast<uint32_t>(SpanWith(buffer, buffer.position)) > request_.capacity) {
      left_out_ += buffer.bytes / kBufferAlignment;
      return;
    }
    Add(handle);
  }

  const Workspace& workspace_;
  Handle first_;
  const RegionRequest& request_;
  uint32_t strategy_;
  Handle live_ = 0;
  Handle conflicts_ = 0;
  int32_t low_ = 0;
  int32_t high_ = 0;
  bool pinned_ = false;  // Then nothing may go below 0.
  uint32_t work_ = 0;
  uint64_t left_out_ = 0;
};

}  // namespace

SPRAT_COLD uint32_t PlaceBuffers(const Workspace& workspace, Handle first_buffer,
                                 const RegionRequest& request) {
  uint32_t count = 0;
  for (Handle h = first_buffer; h != 0; h = workspace.Temporary<Buffer>(h).next) ++count;
  const uint32_t strategies = count <= kMostBuffersBySize ? kStrategyCount : kLargestFirst;

  uint32_t best = 0;
  uint64_t best_cost = UINT64_MAX;
  for (uint32_t strategy = 0; strategy < strategies; ++strategy) {
    Layout attempt(workspace, first_buffer, request, strategy);
    attempt.Build();
    if (attempt.cost() < best_cost) {
      best = strategy;
      best_cost = attempt.cost();
    }
  }

  Layout layout(workspace, first_buffer, request, best);
  layout.Build();
  for (Handle h = first_buffer; h != 0;) {
    Buffer& buffer = workspace.Temporary<Buffer>(h);
    if (buffer.in_layout) {
      buffer.stage = Buffer::Stage::kPlaced;
      buffer.address =
          Ref::At(request.region, static_cast<uint32_t>(buffer.position - layout.low()));
    }
    h = buffer.next;
  }
  return layout.span();
}

}  // namespace sprat
