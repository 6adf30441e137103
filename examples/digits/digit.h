// What the two applications share: an image, and a way to show the answer.
#ifndef EXAMPLES_DIGITS_DIGIT_H_
#define EXAMPLES_DIGITS_DIGIT_H_

#include <stdint.h>

#include "boards/board.h"

// The pixels of three.npy. train.py credits their source.
// clang-format off
static const int8_t kImage[8 * 8] = {
    -128, -112,   31,  127,  111, -112, -128, -128,
    -128,  -80,  111,   31,  127,  -64, -128, -128,
    -128, -128, -112,   47,  111, -128, -128, -128,
    -128, -128,   63,  127,  111,  -80, -128, -128,
    -128, -128, -128, -112,   47,  111, -112, -128,
    -128,   -1,  -80, -128,  -80,  127,  -16, -128,
    -128,   79,  111,  -32,   -1,  127,  -32, -128,
    -128, -128,   63,  127,  127,  -16, -128, -128,
};
// clang-format on

static inline void PrintDigit(const int8_t* scores) {
  int best = 0;
  for (int digit = 1; digit < 10; ++digit) {
    if (scores[digit] > scores[best]) best = digit;
  }
  const char text[] = {(char)('0' + best), '\n', '\0'};
  board_print(text);
}

#endif  // EXAMPLES_DIGITS_DIGIT_H_
