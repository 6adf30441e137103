#include "sprat/kernels/reference/fill.h"

namespace sprat {
namespace {

using AlignedWord __attribute__((may_alias)) = uint32_t;

// Tensors are aligned to 4, so an address tells which byte of a small element belongs there.
void FillByte(uint8_t* at, uint32_t word) {
  *at = static_cast<uint8_t>(word >> (reinterpret_cast<uintptr_t>(at) % 4 * 8));
}

}  // namespace

FillPattern PatternOf(const uint8_t* element, uint32_t element_bytes) {
  FillPattern pattern;
  auto* bytes = reinterpret_cast<uint8_t*>(pattern.words);
  for (uint32_t i = 0; i < sizeof(pattern); ++i) bytes[i] = element[i & (element_bytes - 1)];
  return pattern;
}

void FillRange(uint8_t* begin, const uint8_t* end, FillPattern pattern) {
  uint8_t* at = begin;
  uint32_t word = pattern.words[0];
  const uint32_t flip = word ^ pattern.words[1];
  while (at != end && reinterpret_cast<uintptr_t>(at) % 4 != 0) FillByte(at++, word);
  for (; end - at >= 4; at += 4, word ^= flip) *reinterpret_cast<AlignedWord*>(at) = word;
  while (at != end) FillByte(at++, word);
}

Code Fill(Step step) {
  const auto& p = step.params<FillParams>();
  uint8_t* output = step.Out(p.output);
  FillRange(output, output + p.bytes, p.value.Get(step));
  return Code::kOk;
}

}  // namespace sprat
