#include "sprat/kernels/reference/broadcast_args.h"

namespace sprat {

Code BroadcastArgs(Step step) {
  const auto& p = step.params<BroadcastArgsParams>();
  const int32_t added = p.rank - p.shorter_rank;
  for (int32_t axis = 0; axis < p.rank; ++axis) {
    const int32_t a = p.longer.At(step, axis);
    const int32_t b = axis < added ? 1 : p.shorter.At(step, axis - added);
    if (a != b && a != 1 && b != 1) return Code::kShapeMismatch;
    const int32_t size = a == 1 ? b : a;
    if (p.longer.element_bytes == sizeof(int32_t)) {
      StoreUnaligned<int32_t>(step.Out(p.output), axis, size);
    } else {
      StoreUnaligned<int64_t>(step.Out(p.output), axis, size);
    }
  }
  return Code::kOk;
}

}  // namespace sprat
