// A function of an int16 value, as a table with a straight line between neighbours.
#ifndef SPRAT_KERNELS_REFERENCE_INTERPOLATED_H_
#define SPRAT_KERNELS_REFERENCE_INTERPOLATED_H_

#include <stdint.h>

#include "sprat/base/utility.h"
#include "sprat/math/unfused.h"

namespace sprat {

inline constexpr int32_t kInterpolatedSteps = 512;

struct InterpolatedTable {
  // Tabulates `function` from `first` to `last`, multiplied by `gain`. The format fixes each float
  // operation here. An entry gives up half the error that the line makes at the middle of its step.
  template <typename Function>
  constexpr void Fill(Function function, float first, float last, float gain) {
    const float step = (last - first) / kInterpolatedSteps;
    float next = Product(function(first), gain);
    for (int32_t i = 0; i < kInterpolatedSteps; ++i) {
      const float x = first + Product(static_cast<float>(i), step);
      const float here = Nearest(next);
      const float middle = Nearest(Product(function(x + Product(step, 0.5F)), gain));
      next = Product(function(first + Product(static_cast<float>(i + 1), step)), gain);
      entries[i] = Saturate(here - Nearest((Nearest((next + here) / 2) - middle) / 2));
    }
    entries[kInterpolatedSteps] = Saturate(Nearest(function(last) * gain));
  }

  constexpr int32_t At(int32_t x) const {
    const int16_t* entry = &entries[(x >> 7) + kInterpolatedSteps / 2];
    return entry[0] + (((entry[1] - entry[0]) * (x & 127) + 64) >> 7);
  }

  int16_t entries[kInterpolatedSteps + 1] = {};

 private:
  // Halves go away from zero. The result is finite whatever comes in.
  static constexpr float Nearest(float x) {
    const float bounded = Min(Max(-0x1p30F, x), 0x1p30F);
    return static_cast<float>(
        static_cast<int32_t>(bounded + (bounded < 0 ? -0.49999997F : 0.49999997F)));
  }
  static constexpr int16_t Saturate(float x) {
    return static_cast<int16_t>(Clamp<float>(x, INT16_MIN, INT16_MAX));
  }
};

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_INTERPOLATED_H_
