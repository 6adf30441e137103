// Double-precision functions by plain series, good to about 1e-15. They are slow on a device: use
// them for tables and constants, at compile time or at load, where the last bit of a float decides
// an integer.
#ifndef SPRAT_MATH_PRECISE_H_
#define SPRAT_MATH_PRECISE_H_

#include "sprat/math/unfused.h"

namespace sprat {

inline constexpr double kPi = 3.14159265358979323846;
inline constexpr double kLn2 = 0.69314718055994530942;
inline constexpr double kSqrt2 = 1.41421356237309504880;

// The argument is cut to [-700, 700]; NaN counts as the lower end.
constexpr double PreciseExp(double x) {
  x = x > -700 ? (x < 700 ? x : 700) : -700;
  const int twos = static_cast<int>(x / kLn2);
  const double rest = x - Product<double>(twos, kLn2);
  double result = 1;
  for (int n = 17; n > 0; --n) result = 1 + result * rest / n;
  double power = twos < 0 ? 0.5 : 2;
  for (int left = twos < 0 ? -twos : twos; left > 0; left >>= 1) {
    if ((left & 1) != 0) result *= power;
    if (left > 1) power *= power;
  }
  return result;
}

// `x` is positive and finite.
constexpr double PreciseLog(double x) {
  int twos = 0;
  for (; x > kSqrt2; x /= 2) ++twos;
  for (; x < kSqrt2 / 2; x *= 2) --twos;
  const double ratio = (x - 1) / (x + 1);
  double sum = 0;
  for (int n = 21; n > 0; n -= 2) sum = Product(sum, ratio * ratio) + 2.0 / n;
  return Product(sum, ratio) + Product<double>(twos, kLn2);
}

// The error is absolute. NaN gives 1.
constexpr double PreciseErf(double x) {
  if (!(x < 6 && x > -6)) return x < 0 ? -1 : 1;
  constexpr double kTwoOverSqrtPi = 1.12837916709551257390;
  double sum = 0;
  double term = x;
  for (int n = 3; sum + term != sum; n += 2) {
    sum += term;
    term = term * 2 * x * x / n;
  }
  return Product(kTwoOverSqrtPi * sum, PreciseExp(-x * x));
}

}  // namespace sprat

#endif  // SPRAT_MATH_PRECISE_H_
