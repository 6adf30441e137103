// Counts through nested axes, keeping an offset into each of up to three tensors.
#ifndef SPRAT_KERNELS_REFERENCE_AXIS_WALK_H_
#define SPRAT_KERNELS_REFERENCE_AXIS_WALK_H_

#include <stdint.h>

#include "sprat/base/limits.h"

namespace sprat {

inline constexpr int kWalkOperands = 3;

struct WalkAxis {
  int32_t size;                   // At least 1.
  int32_t stride[kWalkOperands];  // In elements.
};

class AxisWalk {
 public:
  // The axes go from the innermost outwards. With none there is one position.
  AxisWalk(const WalkAxis* axes, int rank) : axes_(axes), rank_(rank) {}

  int32_t offset(int operand = 0) const { return offset_[operand]; }
  // False after the last position, which leaves the walk at its first again.
  bool Next() { return rank_ > 0 && Advance(); }

 private:
  bool Advance();

  const WalkAxis* axes_;
  int rank_;
  int32_t offset_[kWalkOperands] = {};
  int32_t index_[kMaxRank] = {};
};

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_AXIS_WALK_H_
