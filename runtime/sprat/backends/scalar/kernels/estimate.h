// Requantization with one 32-bit multiply, for packed layers.
//
// Between its two clamps an output is nearly linear in the accumulator, so a product with 24
// fraction bits estimates it. The packer bounds the error of that estimate. Only an estimate that
// is within the bound of a rounding step, about one in a hundred, takes the exact rule.
#ifndef SPRAT_BACKENDS_SCALAR_KERNELS_ESTIMATE_H_
#define SPRAT_BACKENDS_SCALAR_KERNELS_ESTIMATE_H_

#include <stdint.h>

#include "sprat/backends/scalar/kernels/requantize.h"

namespace sprat::scalar {

inline constexpr int kEstimateFractionBits = 24;
// What turns a multiplier with no shift of its own into a slope.
inline constexpr int kSlopeShift = 31 - kEstimateFractionBits;

// A kernel works on the `excess` of its accumulator over `low`, which the packer folds into the
// bias. A negative excess gives the least output, and one of `span` or more the greatest.
struct ChannelScale {
  SPRAT_INLINE uint32_t slope() const { return multiplier >> (span_and_shift & 31); }
  SPRAT_INLINE uint32_t LowEstimate() const { return static_cast<uint32_t>(low) * slope(); }

  // span << 8 | the right shift from multiplier to slope. Bit 31 is clear. A span of 0 sends every
  // excess that is not negative to the exact rule.
  uint32_t span_and_shift;
  uint32_t multiplier;
  int32_t low;
};

struct LayerEstimate {
  uint32_t offset;     // The zero point, the rounding constant and the bound on the error.
  uint32_t sure_bits;  // An estimate with any of these set rounds as the exact rule does.
  OutputClamp clamp;
};

// The exact rule. It has C linkage for the assembly.
extern "C" int32_t SpratScalarRequantize(int32_t excess, const ChannelScale* scale,
                                         const LayerEstimate* layer);

// One channel's constants, unpacked for many outputs.
class Estimator {
 public:
  SPRAT_INLINE Estimator(const ChannelScale* scale, const LayerEstimate* layer)
      : Estimator(scale, layer, scale->LowEstimate() + layer->offset) {}
  SPRAT_INLINE Estimator(const ChannelScale* scale, const LayerEstimate* layer, uint32_t offset)
      : scale_(scale),
        layer_(layer),
        span_(scale->span_and_shift >> 8),
        slope_(scale->slope()),
        offset_(offset),
        sure_bits_(layer->sure_bits) {}

  SPRAT_INLINE int8_t operator()(uint32_t excess) const {
    if (excess < span_) {
      const uint32_t estimate = excess * slope_ + offset_;
      if (__builtin_expect((estimate & sure_bits_) != 0, 1)) {
        return static_cast<int8_t>(estimate >> kEstimateFractionBits);
      }
    } else if (static_cast<int32_t>(excess) < 0) {
      return static_cast<int8_t>(layer_->clamp.min);
    } else if (span_ != 0) {
      return static_cast<int8_t>(layer_->clamp.max);
    }
    return static_cast<int8_t>(SpratScalarRequantize(static_cast<int32_t>(excess), scale_, layer_));
  }

 private:
  const ChannelScale* scale_;
  const LayerEstimate* layer_;
  uint32_t span_;
  uint32_t slope_;
  uint32_t offset_;
  uint32_t sure_bits_;
};

}  // namespace sprat::scalar

#endif  // SPRAT_BACKENDS_SCALAR_KERNELS_ESTIMATE_H_
