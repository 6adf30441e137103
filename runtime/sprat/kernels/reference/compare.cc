#include "sprat/kernels/reference/compare.h"

namespace sprat {
namespace {

template <typename T>
SPRAT_INLINE bool Holds(uint8_t outcomes, T a, T b) {
  if (a < b) return (outcomes & kIsLess) != 0;
  if (a > b) return (outcomes & kIsGreater) != 0;
  return (outcomes & (a == b ? kIsEqual : kIsUnordered)) != 0;
}

template <typename T>
Code CompareStored(Step step) {
  const uint8_t outcomes = step.params<CompareParams>().outcomes;
  return MapPairs<CompareParams, T, uint8_t>(
      step, [outcomes](T a, T b) { return Holds(outcomes, a, b); });
}

template <typename T>
Code CompareQuantized(Step step) {
  const CompareQuantizedParams params = step.params<CompareQuantizedParams>();
  return MapPairs<CompareQuantizedParams, T, uint8_t>(step, [&params](T a, T b) {
    return Holds(params.outcomes, params.a.Apply(a), params.b.Apply(b));
  });
}

template <typename T>
Code Select(Step step) {
  const Broadcast broadcast = step.params<SelectParams>().broadcast;
  const uint8_t* conditions = step.In(broadcast.input[0]);
  const uint8_t* if_true = step.In(broadcast.input[1]);
  const uint8_t* if_false = step.In(broadcast.input[2]);
  uint8_t* output = step.Out(broadcast.output);
  AxisWalk rows(step.trailing<WalkAxis, SelectParams>(), broadcast.outer_rank);
  int32_t done = 0;
  do {
    for (int32_t i = 0; i < broadcast.count; ++i) {
      const auto at = [&](int operand) {
        return rows.offset(operand) + i * broadcast.moves[operand];
      };
      StoreElement(output, done++,
                   conditions[at(0)] != 0 ? LoadElement<T>(if_true, at(1))
                                          : LoadElement<T>(if_false, at(2)));
    }
  } while (rows.Next());
  return Code::kOk;
}

}  // namespace

Code CompareFloat(Step step) { return CompareStored<float>(step); }

Code CompareInteger(Step step) {
  const auto& params = step.params<CompareParams>();
  return MapIntegerPairs<CompareParams>(step, DataType::kBool, [&params](int64_t a, int64_t b) {
    return Holds(params.outcomes, a, b);
  });
}

Code CompareInt8(Step step) { return CompareQuantized<int8_t>(step); }
Code CompareUint8(Step step) { return CompareQuantized<uint8_t>(step); }
Code CompareInt16(Step step) { return CompareQuantized<int16_t>(step); }

Code LogicalAnd(Step step) {
  return MapPairs<BroadcastParams, uint8_t>(step,
                                            [](uint8_t a, uint8_t b) { return a != 0 && b != 0; });
}

Code LogicalOr(Step step) {
  return MapPairs<BroadcastParams, uint8_t>(step,
                                            [](uint8_t a, uint8_t b) { return (a | b) != 0; });
}

Code LogicalNot(Step step) {
  return MapElements<uint8_t>(step, [](uint8_t x) { return x == 0; });
}

Code SelectElements(Step step) {
  switch (step.params<SelectParams>().element_bytes) {
    case 1:
      return Select<uint8_t>(step);
    case 2:
      return Select<uint16_t>(step);
    case 4:
      return Select<uint32_t>(step);
    default:
      return Select<uint64_t>(step);
  }
}

}  // namespace sprat
