#include "moving_average.h"

#include <string.h>

namespace {

using sprat::Code;

constexpr int32_t kLongestWindow = 64;

struct Average {
  int32_t window;
  int32_t channels;
  int32_t oldest;
  uint32_t sums;   // A scratch handle.
  float* history;  // [window][channels]
};

void* Init(sprat::PrepareNode& node) {
  auto* average = static_cast<Average*>(node.AllocatePersistent(sizeof(Average)));
  if (average != nullptr) average->window = node.options()["window"].AsInt32(1);
  return average;
}

Code Prepare(sprat::PrepareNode& node) {
  Average& average = *node.state<Average>();
  const sprat::CustomTensor samples = node.input(0);
  const sprat::CustomTensor gains = node.input(1);
  if (!samples.present || samples.type != sprat::DataType::kFloat32 || node.output_count() != 1 ||
      node.output(0).type != sprat::DataType::kFloat32) {
    return node.Fail("MovingAverage maps one float32 tensor to another");
  }
  if (gains.present && (gains.Read<float>() == nullptr || gains.elements() != samples.elements())) {
    return node.Fail("the gains must be a float32 constant, one for each channel");
  }
  if (average.window < 1 || average.window > kLongestWindow ||
      samples.bytes() > UINT32_MAX / kLongestWindow) {
    return node.Fail("the window must be 1 to 64 inputs, and fit in memory");
  }
  average.channels = samples.elements();
  average.history = static_cast<float*>(node.AllocatePersistent(average.window * samples.bytes()));
  average.sums = node.RequestScratch(samples.bytes());
  return node.SetOutputShape(0, samples.shape);
}

void Reset(void* state) {
  Average& average = *static_cast<Average*>(state);
  memset(average.history, 0, sizeof(float) * average.window * average.channels);
  average.oldest = 0;
}

Code Invoke(sprat::InvokeNode& node) {
  Average& average = *node.state<Average>();
  const int32_t channels = average.channels;
  memcpy(average.history + average.oldest * channels, node.input(0).data, sizeof(float) * channels);
  average.oldest = (average.oldest + 1) % average.window;

  auto* sums = node.scratch<float>(average.sums);
  memset(sums, 0, sizeof(float) * channels);
  for (int32_t i = 0; i < average.window * channels; ++i) sums[i % channels] += average.history[i];

  const auto* gains = node.input(1).Read<float>();
  auto* output = node.output(0).Write<float>();
  for (int32_t c = 0; c < channels; ++c) {
    output[c] = sums[c] / static_cast<float>(average.window) * (gains != nullptr ? gains[c] : 1.0F);
  }
  return Code::kOk;
}

Code PrepareRelu(sprat::PrepareNode& node) {
  const sprat::CustomTensor input = node.input(0);
  const bool suits = input.present && input.type == sprat::DataType::kFloat32 &&
                     node.output(0).type == input.type && input.elements() % 4 == 0;
  return suits ? node.SetOutputShape(0, input.shape) : node.Decline();
}

Code InvokeRelu(sprat::InvokeNode& node) {
  const sprat::CustomTensor input = node.input(0);
  const auto* in = input.Read<float>();
  auto* out = node.output(0).Write<float>();
  for (int32_t i = 0; i < input.elements(); ++i) out[i] = in[i] > 0 ? in[i] : 0;
  return Code::kOk;
}

}  // namespace

// It holds nothing outside the arena, and so has no `free`.
const sprat::CustomOp sprat_custom_MovingAverage = {Init, Prepare, Invoke, Reset};

const sprat::CustomOp kWideRelu = {nullptr, PrepareRelu, InvokeRelu};
