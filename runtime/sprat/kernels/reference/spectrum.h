// The int16 steps on either side of a Fourier transform.
#ifndef SPRAT_KERNELS_REFERENCE_SPECTRUM_H_
#define SPRAT_KERNELS_REFERENCE_SPECTRUM_H_

#include <stdint.h>

#include "sprat/kernels/step.h"

namespace sprat {

struct TaperParams {
  Ref input;
  Ref weights;
  Ref output;
  int32_t rows;
  int32_t length;
  int32_t shift;
};

// Multiplies each row by a window function, shifts right and saturates.
Code Taper(Step step);

struct AutoScaleParams {
  Ref input;
  Ref output;
  Ref shift;  // An int32 result.
  int32_t count;
};

// Shifts all samples left as far as the largest magnitude allows. Silence is not shifted.
Code AutoScale(Step step);

struct EnergyParams {
  Ref input;
  Ref output;
  int32_t bins;
  int32_t begin;
  int32_t end;
};

// The uint32 squared magnitude of the complex bins from `begin` up to `end`, and 0 for the others.
Code Energy(Step step);

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_SPECTRUM_H_
