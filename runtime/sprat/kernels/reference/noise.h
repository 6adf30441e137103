// Tracks the noise in each uint32 channel of a filter bank, and evens it out.
#ifndef SPRAT_KERNELS_REFERENCE_NOISE_H_
#define SPRAT_KERNELS_REFERENCE_NOISE_H_

#include <stdint.h>

#include "sprat/kernels/step.h"

namespace sprat {

// The weights of a running average.
struct Smoothing {
  int32_t signal;
  int32_t estimate;
};

struct NoiseSettings {
  Smoothing smoothing[2];  // For even and for odd channels.
  int32_t least_share;     // Of the signal, which always remains.
  int32_t weight_bits;     // The fractional bits of the members above.
  int32_t estimate_bits;   // Those of the estimate.
  int32_t clamps;          // Whether the estimate drops at once to a signal below it.
  int32_t channels;
};

struct SubtractNoiseParams {
  Ref input;
  Ref output;
  Ref noise;  // An output: a copy of `estimates`.
  Ref estimates;
  NoiseSettings settings;
};

Code SubtractNoise(Step step);

struct NormalizeEnergyParams {
  Ref input;
  Ref noise;
  // int16. The gains for noise of 0 and 1, then four entries for each octave of noise: the
  // coefficients of a quadratic, constant first, and one that is unused.
  Ref gains;
  Ref output;
  int32_t channels;
  int32_t gain_count;
  int32_t shift;
};

// Per-channel amplitude normalization: a gain that depends on the noise, then a soft threshold.
Code NormalizeEnergy(Step step);

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_NOISE_H_
