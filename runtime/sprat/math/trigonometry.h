// Sine and cosine of any float, within a few units in the last place and with the same bits on
// every processor.
#ifndef SPRAT_MATH_TRIGONOMETRY_H_
#define SPRAT_MATH_TRIGONOMETRY_H_

#include "sprat/math/rounding.h"

namespace sprat {

float Sin(float x);
float Cos(float x);

}  // namespace sprat

#endif  // SPRAT_MATH_TRIGONOMETRY_H_
