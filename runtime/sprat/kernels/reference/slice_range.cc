#include "sprat/kernels/reference/slice_range.h"

#include "sprat/base/utility.h"

namespace sprat {

SliceRange ResolveSlice(const SliceAxis& axis, int32_t begin, int32_t end) {
  constexpr SliceRange kOutside{0, -1};
  const int32_t size = axis.size;
  if ((axis.flags & SliceAxis::kSized) != 0) {
    if (begin < 0 || begin > size || end < -1 || end > size - begin) return kOutside;
    return {begin, end < 0 ? size - begin : end};
  }

  // The walk goes from `near` up to, but without, `far`.
  const bool forward = axis.step > 0;
  const int32_t near = forward ? 0 : size - 1;
  const int32_t far = forward ? size : -1;
  const int32_t low = Min(near, far);
  const int32_t high = Max(near, far);

  int32_t start = begin < 0 ? begin + size : begin;
  if ((axis.flags & SliceAxis::kFromEdge) != 0) start = near;
  if ((axis.flags & SliceAxis::kSingle) != 0) {
    return start >= 0 && start < size ? SliceRange{start, 1} : kOutside;
  }
  start = Clamp(start, low, high);

  if ((axis.flags & SliceAxis::kRelativeEnd) != 0) {
    end = Clamp(end, -3 * size - 1, size + 1) + start;
  }
  int32_t stop = Clamp(end < 0 ? end + size : end, low, high);
  if ((axis.flags & SliceAxis::kToEdge) != 0) stop = far;

  const int32_t distance = stop - start;
  if (distance == 0 || (distance > 0) != forward) return {0, 0};
  return {start, (distance - (forward ? 1 : -1)) / axis.step + 1};
}

}  // namespace sprat
