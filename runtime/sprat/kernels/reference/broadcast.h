// The loop of every kernel whose inputs broadcast against each other.
#ifndef SPRAT_KERNELS_REFERENCE_BROADCAST_H_
#define SPRAT_KERNELS_REFERENCE_BROADCAST_H_

#include <stdint.h>

#include "sprat/kernels/reference/axis_walk.h"
#include "sprat/kernels/reference/elements.h"
#include "sprat/kernels/reference/integers.h"
#include "sprat/kernels/step.h"

namespace sprat {

// The output is a series of rows. Inputs of one shape, or single values, make one row.
//
// This is the member `broadcast` of a kernel's parameters, which are followed by `outer_rank`
// WalkAxis that give each row's start in each input.
struct Broadcast {
  Ref input[kWalkOperands];
  Ref output;
  int32_t count;                 // The elements of a row.
  uint8_t moves[kWalkOperands];  // 1 if the input moves along a row, 0 if it repeats one element.
  uint8_t outer_rank;
};

// For a kernel that needs nothing else.
struct BroadcastParams {
  Broadcast broadcast;
};

template <typename Params, typename A, typename Out = A, typename B = A, typename Function>
SPRAT_INLINE Code MapPairs(Step step, Function function) {
  const Broadcast& broadcast = step.params<Params>().broadcast;
  const int32_t a_step = broadcast.moves[0] * int32_t{sizeof(A)};
  const int32_t b_step = broadcast.moves[1] * int32_t{sizeof(B)};
  uint8_t* output = step.Out(broadcast.output);
  AxisWalk rows(step.trailing<WalkAxis, Params>(), broadcast.outer_rank);
  do {
    const uint8_t* a = step.In(broadcast.input[0]) + rows.offset(0) * sizeof(A);
    const uint8_t* b = step.In(broadcast.input[1]) + rows.offset(1) * sizeof(B);
    const uint8_t* end = output + broadcast.count * sizeof(Out);
    for (; output != end; output += sizeof(Out), a += a_step, b += b_step) {
      StoreElement(output, 0,
                   static_cast<Out>(function(LoadElement<A>(a, 0), LoadElement<B>(b, 0))));
    }
  } while (rows.Next());
  return Code::kOk;
}

// The same for inputs of the integer type that the parameters' member `type` names, as int64.
template <typename Params, typename Function>
SPRAT_INLINE Code MapIntegerPairs(Step step, DataType output_type, Function function) {
  const auto& params = step.params<Params>();
  const Broadcast& broadcast = params.broadcast;
  AxisWalk rows(step.trailing<WalkAxis, Params>(), broadcast.outer_rank);
  const auto load = [&](int operand, int32_t i) {
    return LoadInteger<int64_t>(params.type, step.In(broadcast.input[operand]),
                                rows.offset(operand) + i * broadcast.moves[operand]);
  };
  int32_t done = 0;
  do {
    for (int32_t i = 0; i < broadcast.count; ++i) {
      StoreInteger<int64_t>(output_type, step.Out(broadcast.output), done++,
                            function(load(0, i), load(1, i)));
    }
  } while (rows.Next());
  return Code::kOk;
}

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_BROADCAST_H_
