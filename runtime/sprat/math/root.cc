#include "sprat/math/root.h"

namespace sprat {

float SoftSqrt(float x) {
  if (x < 0) return kNotANumber;
  if (x == 0 || !IsFinite(x)) return x;
  const FloatParts parts = SplitFloat(x);
  // With an even exponent the digits fill 25 or 26 bits, which go to the top of a word.
  const int32_t spare = (parts.exponent & 1) != 0 ? 1 : 2;
  uint32_t digits = parts.digits << (spare + 6);
  // Each turn takes two bits and finds one. The 25th is the rounding bit; a root is never a tie.
  uint32_t root = 0;
  uint32_t rest = 0;
  for (int turn = 0; turn < 25; ++turn, digits <<= 2) {
    rest = rest << 2 | digits >> 30;
    const uint32_t trial = root << 2 | 1;
    root <<= 1;
    if (rest >= trial) {
      rest -= trial;
      root |= 1;
    }
  }
  return static_cast<float>((root + 1) >> 1) * PowerOfTwo((parts.exponent - spare) / 2 - 11);
}

}  // namespace sprat
