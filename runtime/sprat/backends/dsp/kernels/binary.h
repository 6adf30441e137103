// ADD, SUB and MUL of int8 tensors, four elements at a time, with any broadcasting; and ADD and SUB
// of int16 tensors of one size.
#ifndef SPRAT_BACKENDS_DSP_KERNELS_BINARY_H_
#define SPRAT_BACKENDS_DSP_KERNELS_BINARY_H_

#include <stdint.h>

#include "sprat/backends/dsp/kernels/output_stage.h"
#include "sprat/kernels/reference/broadcast.h"
#include "sprat/kernels/step.h"

namespace sprat {
namespace dsp {

// For RequantizeExact.
struct ExactStage {
  int32_t fraction;
  int32_t shift_and_zero_point;
};

// The common scale of a sum is twice that of its coarser input, which therefore needs no rounding.
// The sum is coarse * coarse_gain + offset + sign * Rescale(fine * fine_gain + fine_offset).
struct ExactSum {
  int32_t coarse_gain;
  int32_t offset;
  int32_t sign;
  int32_t fine_gain;
  int32_t fine_offset;
  int32_t fine_fraction;
  int32_t fine_shift;  // Positive.
  ExactStage output;
};

// Constants for which a packer has compared Apply with the reference on every pair of inputs.
struct LinearSum {
  static constexpr int kBits = 21;

  static constexpr int32_t Term(int32_t gain, int32_t x) {
    return static_cast<int32_t>((int64_t{gain} * x) >> 8);
  }
  int32_t Apply(int32_t a, int32_t b) const {
    return SaturateToByte(WrappingAdd(offset, Term(a_gain, a) + Term(b_gain, b)) >> kBits);
  }
  LinearSum Swapped() const { return {b_gain, a_gain, offset}; }

  int32_t a_gain;
  int32_t b_gain;
  int32_t offset;
};

struct Product {
  Product Swapped() const { return {b_offset, a_offset, output}; }

  uint32_t a_offset;  // As pairs.
  uint32_t b_offset;
  ExactStage output;
};

template <typename Rule>
struct BinaryParams {
  Broadcast broadcast;
  Rule rule;
  ByteRange range;
  bool swapped;  // The rule takes the second input first.
};

}  // namespace dsp

Code AddInt8DspExact(Step step);   // Takes BinaryParams<ExactSum>.
Code AddInt8DspLinear(Step step);  // Takes BinaryParams<LinearSum>.
Code MulInt8Dsp(Step step);        // Takes BinaryParams<Product>.

struct AddInt16DspParams {
  Broadcast broadcast;
  dsp::ExactSum rule;  // With no offsets.
  int16_t min;
  int16_t max;
  bool swapped;
};

Code AddInt16Dsp(Step step);

}  // namespace sprat

#endif  // SPRAT_BACKENDS_DSP_KERNELS_BINARY_H_
