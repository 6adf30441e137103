// From a spectrum's energies to a few channels, and the compression of their range.
#ifndef SPRAT_KERNELS_REFERENCE_FILTER_BANK_H_
#define SPRAT_KERNELS_REFERENCE_FILTER_BANK_H_

#include <stdint.h>

#include "sprat/kernels/step.h"

namespace sprat {

// Triangular filters overlap by half, so the bins fall into channels + 1 bands. A band is the
// rising side of one filter and the falling side of the one before. All five tables are int16.
struct FilterBankParams {
  Ref input;  // uint32
  Ref falling_weights;
  Ref rising_weights;
  Ref band_bins;     // Where each band starts in the input,
  Ref band_weights;  // and in the weights.
  Ref band_widths;
  Ref output;  // uint64
  int32_t bins;
  int32_t weights;
  int32_t channels;
};

Code FilterBank(Step step);

struct ChannelRootParams {
  Ref input;   // uint64
  Ref shift;   // int32
  Ref output;  // uint32
  int32_t channels;
};

// The nearest integer to the square root, shifted right.
Code ChannelRoot(Step step);

struct ChannelLogParams {
  Ref input;   // uint32
  Ref output;  // int16
  int32_t channels;
  int32_t input_shift;
  int32_t output_scale;
};

// output_scale * ln(input << input_shift), and 0 for 0.
Code ChannelLog(Step step);

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_FILTER_BANK_H_
