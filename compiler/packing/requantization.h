// What a packer can prove about an int8 layer from its constant weights.
#ifndef COMPILER_PACKING_REQUANTIZATION_H_
#define COMPILER_PACKING_REQUANTIZATION_H_

#include <cstdint>
#include <vector>

#include "sprat/kernels/fixed_point.h"
#include "sprat/ops/conv_layer.h"

namespace sprat {

// Both ends belong to it.
struct Bounds {
  // Whether every value, times 2^left_shift, is an int32.
  bool FitsInt32(int left_shift = 0) const {
    return min >= (INT32_MIN >> left_shift) && max <= (INT32_MAX >> left_shift);
  }

  int64_t min = 0;
  int64_t max = 0;
};

// What follows the rescale: add the zero point, then clamp.
struct OutputStage {
  // A signed saturation to 8 bits is the whole clamp.
  bool saturates_only() const { return min == INT8_MIN && max == INT8_MAX; }
  // Otherwise negative accumulators are clamped away, and it does not matter how they round.
  bool keeps_negatives() const { return min < zero_point; }

  int32_t zero_point = 0;
  int32_t min = INT8_MIN;
  int32_t max = INT8_MAX;
};

// One output channel. Its accumulator is `bias` plus the sum of weight times stored input, where
// padding counts as the input's zero point.
struct ChannelPlan {
  std::vector<int8_t> weights;  // [filter_h][filter_w][input_c / groups], also if depthwise.
  int32_t bias = 0;
  Multiplier multiplier = {};
  Bounds accumulator;  // Over all inputs, before any wrapping.
};

OutputStage OutputStageOf(const ConvLayer& layer);

// Needs constant int8 weights with a zero point of 0. A channel whose output cannot vary, such as
// one with a huge bias or a zero multiplier, is replaced by zero weights and a small bias that give
// the same byte, so that it spoils no proof.
std::vector<ChannelPlan> PlanChannels(const ConvLayer& layer);

// Gives each channel of a grouped or depthwise layer zero weights for the other groups' inputs.
std::vector<ChannelPlan> WithoutGroups(const ConvLayer& layer, std::vector<ChannelPlan> channels);

// The reference result.
int32_t Requantize(int32_t accumulator, Multiplier multiplier, const OutputStage& stage);

double RealValue(Multiplier multiplier);

}  // namespace sprat

#endif  // COMPILER_PACKING_REQUANTIZATION_H_
