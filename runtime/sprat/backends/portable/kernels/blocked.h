// Convolutions for application processors, where memory is plentiful. The input is first copied to
// a padded image, so the loops have no borders. Weights are packed at load, in blocks of 16 output
// channels. A block is a header, and then the weights of each turn of the inner loop:
//
//   Layer            A turn's weights   Its inputs
//   int8             int8[16][4]        four neighbours, for all channels
//   int8 depthwise   int16[16][2]       two taps, each with its own offset
//   float            float[16]          one value, or one tap if depthwise
#ifndef SPRAT_BACKENDS_PORTABLE_KERNELS_BLOCKED_H_
#define SPRAT_BACKENDS_PORTABLE_KERNELS_BLOCKED_H_

#include <stddef.h>
#include <stdint.h>

#include "sprat/kernels/step.h"
#include "sprat/kernels/window.h"

namespace sprat::blocked {

inline constexpr int32_t kBlock = 16;
inline constexpr int32_t kQuad = 4;
inline constexpr int32_t kTurnBytes = 64;
inline constexpr int32_t kLineBytes = 64;  // A load that crosses one takes twice as long.

SPRAT_INLINE int32_t BytesToLine(const void* at) {
  return static_cast<int32_t>((0 - reinterpret_cast<uintptr_t>(at)) % kLineBytes);
}

// The biases include the input's zero point.
struct Int8Header {
  int32_t bias[kBlock];
  int32_t unsigned_bias[kBlock];  // For an image to which 128 was added.
  int32_t multiplier[kBlock];
  int32_t shift[kBlock];
};

struct FloatHeader {
  float bias[kBlock];
};

struct BlockedParams {
  template <typename Header>
  size_t BlockBytes() const {
    return sizeof(Header) + static_cast<size_t>(turns) * kTurnBytes;
  }

  Window window;
  Ref image;  // Scratch, with a line to spare before its values and a block after.
  Ref blocks;
  int32_t blocks_skip;  // The bytes before the first, which then starts a line.
  Ref offsets;          // In the image, from a window's corner.
  int32_t turns;
  int32_t image_w;
  int32_t repeat;  // Each input channel appears so many times in the image: the depth multiplier.
  // So many neighbours in a row are computed as one place, with all their channels. That fills the
  // blocks of a layer that has few.
  int32_t place_pixels;
  int32_t input_zero_point;
  int32_t output_zero_point;
  int32_t min;  // These two hold the bits of a float if the output is one.
  int32_t max;
};

}  // namespace sprat::blocked

#endif  // SPRAT_BACKENDS_PORTABLE_KERNELS_BLOCKED_H_
