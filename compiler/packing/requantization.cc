#include "compiler/packing/requantization.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "sprat/ops/quantization.h"

namespace sprat {
namespace {

std::vector<int8_t> ChannelWeights(const ConvLayer& layer, int32_t channel) {
  const int32_t depth = layer.depth();
  std::vector<int8_t> weights(depth);
  for (int32_t i = 0; i < depth; ++i) {
    const int32_t index =
        layer.depthwise ? i * layer.window.output_c + channel : channel * depth + i;
    weights[i] = layer.filter.At<int8_t>(index);
  }
  return weights;
}

Bounds AccumulatorBounds(const std::vector<int8_t>& weights, int32_t bias, int32_t zero_point) {
  Bounds bounds{bias, bias};
  for (const int8_t weight : weights) {
    const int64_t at_lowest = int64_t{weight} * (INT8_MIN - zero_point);
    const int64_t at_highest = int64_t{weight} * (INT8_MAX - zero_point);
    bounds.min += std::min(at_lowest, at_highest);
    bounds.max += std::max(at_lowest, at_highest);
  }
  return bounds;
}

// Requantization is monotonic where nothing wraps, so the two ends decide.
std::optional<int32_t> ConstantOutput(const ChannelPlan& channel, const OutputStage& stage) {
  const Multiplier multiplier = channel.multiplier;
  if (multiplier.value == 0) return Requantize(0, multiplier, stage);
  const int headroom = multiplier.shift < 0 ? 0 : multiplier.shift + 1;
  if (!channel.accumulator.FitsInt32(headroom)) return std::nullopt;
  const int32_t low = Requantize(static_cast<int32_t>(channel.accumulator.min), multiplier, stage);
  const int32_t high = Requantize(static_cast<int32_t>(channel.accumulator.max), multiplier, stage);
  return low == high ? std::optional(low) : std::nullopt;
}

void MakeConstant(int32_t output, const OutputStage& stage, ChannelPlan* channel) {
  std::ranges::fill(channel->weights, 0);
  channel->multiplier = {1 << 30, -7};  // 1 / 256.
  channel->bias = (output - stage.zero_point) * 256;
  channel->accumulator = {channel->bias, channel->bias};
}

}  // namespace

OutputStage OutputStageOf(const ConvLayer& layer) {
  const IntRange range = QuantizedRange(layer.activation, layer.output);
  return {layer.output.zero_point(), range.min, range.max};
}

std::vector<ChannelPlan> PlanChannels(const ConvLayer& layer) {
  const OutputStage stage = OutputStageOf(layer);
  std::vector<ChannelPlan> channels(layer.window.output_c);
  for (int32_t c = 0; c < layer.window.output_c; ++c) {
    ChannelPlan& channel = channels[c];
    const int32_t bias = layer.bias.present() ? layer.bias.At<int32_t>(c) : 0;
    channel.weights = ChannelWeights(layer, c);
    channel.bias = FoldedBias(layer, c);
    channel.multiplier = ChannelMultiplier(layer, c);
    channel.accumulator = AccumulatorBounds(channel.weights, bias, layer.input.zero_point());
    if (const auto output = ConstantOutput(channel, stage)) MakeConstant(*output, stage, &channel);
  }
  return channels;
}

std::vector<ChannelPlan> WithoutGroups(const ConvLayer& layer, std::vector<ChannelPlan> channels) {
  const Window& w = layer.window;
  const int32_t group_inputs = w.input_c / layer.groups;
  for (int32_t c = 0; c < w.output_c; ++c) {
    const int32_t first = c / (w.output_c / layer.groups) * group_inputs;
    std::vector<int8_t> dense(channels[c].weights.size() * layer.groups);
    for (int32_t i = 0; i < layer.depth(); ++i) {
      dense[i / group_inputs * w.input_c + first + i % group_inputs] = channels[c].weights[i];
    }
    channels[c].weights = std::move(dense);
  }
  return channels;
}

int32_t Requantize(int32_t accumulator, Multiplier multiplier, const OutputStage& stage) {
  const int32_t value = WrappingAdd(Rescale(accumulator, multiplier), stage.zero_point);
  return Clamp(value, stage.min, stage.max);
}

double RealValue(Multiplier multiplier) {
  return std::ldexp(multiplier.value, multiplier.shift - 31);
}

}  // namespace sprat
