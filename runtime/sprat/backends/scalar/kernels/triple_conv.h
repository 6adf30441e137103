// Convolution for cores with 31 registers: three pixels by eight channels, and three products to
// two multiplies.
//
// A sum over a stretch of the depth takes 21 bits, so those of three pixels fit two words:
//
//   first word  = a + (c << 21)        second word = b + (c << 10)        both modulo 2^32
//
// The first gives a and the low 11 bits of c. Without those, the second gives b and the rest of c.
// Inputs are packed in the same way, less their zero point. Where all three are 0, as a third are
// after a ReLU, they are left out: such a layer's time depends on its input, up to the prediction.
#ifndef SPRAT_BACKENDS_SCALAR_KERNELS_TRIPLE_CONV_H_
#define SPRAT_BACKENDS_SCALAR_KERNELS_TRIPLE_CONV_H_

#include <stdint.h>

#include "sprat/backends/scalar/kernels/estimate.h"
#include "sprat/kernels/step.h"
#include "sprat/kernels/window.h"

namespace sprat {
namespace scalar {

inline constexpr int kTriplePixels = 3;
inline constexpr int kTripleChannels = 8;
inline constexpr int kTripleSumBits = 21;
inline constexpr int kTripleSecondShift = 10;

struct TripleWords {
  uint32_t first;
  uint32_t second;
};

constexpr TripleWords ToWords(uint32_t a, uint32_t b, uint32_t c) {
  return {a + (c << kTripleSumBits), b + (c << kTripleSecondShift)};
}

struct TripleInput {
  TripleWords words;
  uint32_t weights_at;  // In bytes, among those of a group of channels.
};

struct TripleStretch {
  uint32_t input_bytes;    // Never 0.
  TripleWords correction;  // Takes away the weights' offset, and centres the sums in their bits.
};

// Follows a group's weights, once for each of its channels.
struct TripleChannel {
  uint32_t bias;  // From a centred sum to its excess.
  uint32_t offset;
  ChannelScale scale;
};

}  // namespace scalar

struct ConvInt8ScalarTriplesParams {
  Window window;
  // For each group: the weights plus 128 as uint8[depth][8], and then eight TripleChannel.
  Ref tape;
  Ref inputs;     // Scratch: a TripleInput for each of the depth.
  Ref stretches;  // Scratch: the TripleStretch, and then a pixel of padding if there is any.
  int32_t depth;
  int32_t stretch_depth;
  int32_t stretch_count;
  int32_t padding_bytes;
  int32_t input_zero_point;
  scalar::TripleWords zero_points;  // Three of it.
  scalar::LayerEstimate estimate;
};

Code ConvInt8ScalarTriples(Step step);

}  // namespace sprat

#endif  // SPRAT_BACKENDS_SCALAR_KERNELS_TRIPLE_CONV_H_
