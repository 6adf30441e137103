#include "sprat/kernels/reference/axis_walk.h"

namespace sprat {

bool AxisWalk::Advance() {
  for (int level = 0; level < rank_; ++level) {
    const WalkAxis& axis = axes_[level];
    const bool moves_on = index_[level] + 1 < axis.size;
    const int32_t steps = moves_on ? 1 : -index_[level];
    index_[level] += steps;
    offset_[0] += steps * axis.stride[0];
    offset_[1] += steps * axis.stride[1];
    offset_[2] += steps * axis.stride[2];
    if (moves_on) return true;
  }
  return false;
}

}  // namespace sprat
