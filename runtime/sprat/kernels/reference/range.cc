#include "sprat/kernels/reference/range.h"

namespace sprat {
namespace {

template <typename T, typename Wide>
Code WriteRange(Step step) {
  const auto& p = step.params<RangeParams>();
  const auto delta = LoadUnaligned<T>(step.In(p.delta));
  const auto limit = LoadUnaligned<T>(step.In(p.limit));
  auto value = LoadUnaligned<T>(step.In(p.start));
  const int32_t length = RangeLength(Wide{value}, Wide{limit}, Wide{delta});
  if (length != p.length) return length < 0 ? Code::kOutOfDomain : Code::kShapeMismatch;
  for (int32_t i = 0; i < length; ++i) {
    if (i > 0) value += delta;
    StoreUnaligned(step.Out(p.output), i, value);
  }
  return Code::kOk;
}

}  // namespace

int32_t RangeLength(int64_t start, int64_t limit, int64_t delta) {
  if (delta == 0 || (delta > 0 ? limit < start : limit > start)) return -1;
  if (limit == start) return 0;
  const uint64_t span =
      static_cast<uint64_t>(Max(start, limit)) - static_cast<uint64_t>(Min(start, limit));
  const uint64_t stride =
      delta > 0 ? static_cast<uint64_t>(delta) : 0 - static_cast<uint64_t>(delta);
  return static_cast<int32_t>(Min<uint64_t>((span - 1) / stride + 1, INT32_MAX));
}

int32_t RangeLength(float start, float limit, float delta) {
  const float steps = (limit - start) / delta;
  if (delta == 0 || !(steps >= 0)) return -1;
  if (steps >= 0x1p31F) return INT32_MAX;
  const auto whole = static_cast<int32_t>(steps);
  return static_cast<float>(whole) < steps ? whole + 1 : whole;
}

Code RangeInt32(Step step) { return WriteRange<int32_t, int64_t>(step); }

Code RangeInt64(Step step) { return WriteRange<int64_t, int64_t>(step); }

Code RangeFloat(Step step) { return WriteRange<float, float>(step); }

}  // namespace sprat
