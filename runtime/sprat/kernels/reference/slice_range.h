// Which indices of an axis a slice takes. Prepare and the dynamic kernel share these rules.
#ifndef SPRAT_KERNELS_REFERENCE_SLICE_RANGE_H_
#define SPRAT_KERNELS_REFERENCE_SLICE_RANGE_H_

#include <stdint.h>

namespace sprat {

struct SliceAxis {
  enum Flag : uint16_t {
    kFromEdge = 1,     // Ignores `begin`.
    kToEdge = 2,       // Ignores `end`.
    kSingle = 4,       // Takes just the index `begin`.
    kRelativeEnd = 8,  // `end` counts from the start.
    kSized = 16,       // As in SLICE: `end` is a count, or -1 for the rest, and nothing is clamped.
    kWhole = kFromEdge | kToEdge,
  };

  int32_t size;
  int32_t step;  // Not 0.
  uint16_t flags;
  int16_t entry;  // Its place in the lists of begins and ends; -1 if they do not mention it.
};

struct SliceRange {
  int32_t start;
  int32_t count;  // Negative if the slice leaves the axis.
};

SliceRange ResolveSlice(const SliceAxis& axis, int32_t begin, int32_t end);

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_SLICE_RANGE_H_
