#include "sprat/kernels/reference/add.h"

namespace sprat {
namespace {

template <typename T>
Code Add(Step step) {
  const QuantizedAdd add = step.params<AddParams>().add;
  return MapPairs<AddParams, T>(step, [&add](T a, T b) { return add.Apply(a, b); });
}

template <typename T>
Code SquaredDifference(Step step) {
  const QuantizedAdd add = step.params<AddParams>().add;
  return MapPairs<AddParams, T>(step, [&add](T a, T b) {
    const int32_t difference = add.Sum(a, b);
    return add.output.Apply(WrappingMultiply(difference, difference));
  });
}

}  // namespace

Code AddInt8(Step step) { return Add<int8_t>(step); }
Code AddUint8(Step step) { return Add<uint8_t>(step); }
Code AddInt16(Step step) { return Add<int16_t>(step); }

Code SquaredDifferenceInt8(Step step) { return SquaredDifference<int8_t>(step); }
Code SquaredDifferenceUint8(Step step) { return SquaredDifference<uint8_t>(step); }
Code SquaredDifferenceInt16(Step step) { return SquaredDifference<int16_t>(step); }

}  // namespace sprat
