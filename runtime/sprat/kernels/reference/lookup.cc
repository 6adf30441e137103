#include "sprat/kernels/reference/lookup.h"

namespace sprat {

Code Lookup8(Step step) {
  const auto& params = step.params<LookupParams>();
  const uint8_t* table = step.In(params.table);
  const uint8_t* input = step.In(params.input);
  const uint8_t* end = input + params.count;
  uint8_t* output = step.Out(params.output);
  while (input != end) *output++ = table[*input++];
  return Code::kOk;
}

Code CheckedLookup8(Step step) {
  const auto& params = step.params<CheckedLookupParams>();
  const uint8_t* input = step.In(params.lookup.input);
  for (int32_t i = 0; i < params.lookup.count; ++i) {
    if ((input[i] ^ params.flip) < (params.lowest ^ params.flip)) return Code::kOutOfDomain;
  }
  return Lookup8(step);
}

}  // namespace sprat
