#include "sprat/kernels/reference/indices.h"

namespace sprat {

Code CheckIndices(Step step) {
  const auto& p = step.params<CheckIndicesParams>();
  const int32_t* planned = step.trailing<int32_t, CheckIndicesParams>();
  int32_t wildcards = p.wildcards;
  for (int32_t i = 0; i < p.count; ++i) {
    const int32_t value = p.indices.At(step, i);
    if (value != planned[i] && (value != -1 || --wildcards < 0)) return Code::kShapeMismatch;
  }
  return Code::kOk;
}

}  // namespace sprat
