// The loop of every kernel that maps one element to one element.
#ifndef SPRAT_KERNELS_REFERENCE_UNARY_H_
#define SPRAT_KERNELS_REFERENCE_UNARY_H_

#include <stdint.h>

#include "sprat/kernels/reference/elements.h"
#include "sprat/kernels/step.h"

namespace sprat {

// The parameters of such a kernel, or their first member, `unary`.
struct UnaryParams {
  Ref input;
  Ref output;
  int32_t count;
};

template <typename In, typename Out = In, typename Function>
SPRAT_INLINE Code MapElements(Step step, Function function) {
  const auto& unary = step.params<UnaryParams>();
  const uint8_t* input = step.In(unary.input);
  uint8_t* output = step.Out(unary.output);
  const int32_t count = unary.count;
  for (int32_t i = 0; i < count; ++i) {
    StoreElement(output, i, static_cast<Out>(function(LoadElement<In>(input, i))));
  }
  return Code::kOk;
}

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_UNARY_H_
