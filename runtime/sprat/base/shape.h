#ifndef SPRAT_BASE_SHAPE_H_
#define SPRAT_BASE_SHAPE_H_

#include <stdint.h>

#include "sprat/base/data_type.h"
#include "sprat/base/limits.h"

namespace sprat {

// A tensor's dimensions, outermost first: `Shape{2, {1, 10}}`. Rank 0 is a scalar.
struct Shape {
  int32_t rank = 0;
  int32_t dims[kMaxRank] = {};

  int32_t operator[](int axis) const { return dims[axis]; }
  int32_t& operator[](int axis) { return dims[axis]; }
  // The innermost dimension; 1 for a scalar.
  int32_t last() const { return rank > 0 ? dims[rank - 1] : 1; }

  // The product of the dimensions from `begin` up to `end`. Cannot overflow once Fits() holds.
  int32_t Product(int begin, int end) const;
  int32_t elements() const { return Product(0, rank); }
  uint32_t Bytes(DataType type) const;

  // Whether no dimension is negative and a tensor of this shape stays within the limits.
  bool Fits(DataType type) const;

  // False if the rank is at its limit.
  [[nodiscard]] bool Append(int32_t dimension) {
    if (rank == kMaxRank) return false;
    dims[rank++] = dimension;
    return true;
  }

  bool operator==(const Shape& other) const;
  bool operator!=(const Shape& other) const { return !(*this == other); }
};

}  // namespace sprat

#endif  // SPRAT_BASE_SHAPE_H_
