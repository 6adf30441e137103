#include "sprat/kernels/reference/unary_float.h"

#include "sprat/math/exponential.h"
#include "sprat/math/root.h"
#include "sprat/math/rounding.h"
#include "sprat/math/trigonometry.h"
#include "sprat/math/unfused.h"

namespace sprat {
namespace {

template <typename Function>
SPRAT_INLINE Code Map(Step step, Function function) {
  return MapElements<float>(step, function);
}

float Sign(float x) {
  if (x > 0) return 1;
  return x < 0 ? -1 : 0;
}

// x (1 + tanh(y)) / 2 is x logistic(2y), which keeps its digits where tanh is near -1.
float GeluByTanh(float x) {
  constexpr float kLinear = 1.59576912F;  // 2 sqrt(2 / pi)
  return x * Logistic(x * (kLinear + Product(kLinear * 0.044715F, x * x)));
}

}  // namespace

Code AbsFloat(Step step) { return Map(step, Abs); }
Code SignFloat(Step step) { return Map(step, Sign); }
Code SqrtFloat(Step step) { return Map(step, Sqrt); }
Code ExpFloat(Step step) { return Map(step, Exp); }
Code LogFloat(Step step) { return Map(step, Log); }
Code SinFloat(Step step) { return Map(step, Sin); }
Code CosFloat(Step step) { return Map(step, Cos); }
Code FloorFloat(Step step) { return Map(step, Floor); }
Code CeilFloat(Step step) { return Map(step, Ceil); }
Code RoundFloat(Step step) { return Map(step, RoundToEven); }
Code LogisticFloat(Step step) { return Map(step, Logistic); }
Code TanhFloat(Step step) { return Map(step, Tanh); }
Code GeluTanhFloat(Step step) { return Map(step, GeluByTanh); }

Code SignBitFloat(Step step) {
  return Map(step, [](float x) { return BitCast<int32_t>(x) < 0 ? 1.0F : 0.0F; });
}

Code NegFloat(Step step) {
  return Map(step, [](float x) { return -x; });
}

Code SquareFloat(Step step) {
  return Map(step, [](float x) { return x * x; });
}

Code RsqrtFloat(Step step) {
  return Map(step, [](float x) { return 1 / Sqrt(x); });
}

Code EluFloat(Step step) {
  return Map(step, [](float x) { return x < 0 ? ExpMinusOne(x) : x; });
}

Code HardSwishFloat(Step step) {
  return Map(step, [](float x) { return x * Clamp(x + 3, 0.0F, 6.0F) / 6; });
}

Code GeluFloat(Step step) {
  return Map(step, [](float x) { return 0.5F * x * Erfc(x * -0.707106781F); });
}

Code ClampFloat(Step step) {
  const ClampFloatParams params = step.params<ClampFloatParams>();
  return Map(step, [&params](float x) { return Clamp(x, params.min, params.max); });
}

Code LeakyReluFloat(Step step) {
  const float slope = step.params<LeakyReluFloatParams>().slope;
  return Map(step, [slope](float x) { return x > 0 ? x : x * slope; });
}

}  // namespace sprat
