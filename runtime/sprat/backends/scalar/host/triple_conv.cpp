// Packs CONV_2D and FULLY_CONNECTED for scalar/kernels/triple_conv.h.
#include "sprat/backends/scalar/kernels/triple_conv.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "compiler/packing/requantization.h"
#include "compiler/packing/table.h"
#include "sprat/backends/scalar/host/estimate_plan.h"
#include "sprat/backends/scalar/ops/layer_binding.h"
#include "sprat/ops/window_geometry.h"

namespace sprat {
namespace scalar {
namespace {

constexpr int32_t kCentreOfSums = 1 << (kTripleSumBits - 1);
constexpr int32_t kMaxTripleDepth = 1 << 16;

// Whether no input can take the sum over any stretch out of its bits.
bool StretchesFit(const ChannelPlan& channel, int32_t zero_point, size_t stretch_depth) {
  Bounds sum;
  for (size_t k = 0; k < channel.weights.size(); ++k) {
    if (k % stretch_depth == 0) sum = {};
    const auto [least, most] = std::minmax({channel.weights[k] * (INT8_MIN - zero_point),
                                            channel.weights[k] * (INT8_MAX - zero_point)});
    sum = {sum.min + least, sum.max + most};
    if (sum.min < -kCentreOfSums || sum.max >= kCentreOfSums) return false;
  }
  return true;
}

// The longest of a few that fits. Any weights allow 32.
int32_t StretchDepthOf(const ConvLayer& layer, const std::vector<ChannelPlan>& channels) {
  for (int32_t count = 1;; count += 1 + count / 8) {
    const int32_t depth = DivideRoundingUp(layer.depth(), count);
    const auto fits = [&](const ChannelPlan& channel) {
      return StretchesFit(channel, layer.input.zero_point(), depth);
    };
    if (std::ranges::all_of(channels, fits)) return depth;
  }
}

std::vector<uint8_t> PackTriples(const ConvInt8ScalarTriplesParams& p,
                                 const std::vector<ChannelPlan>& channels,
                                 const EstimatePlan& plan) {
  const size_t depth = p.depth;
  const size_t group_bytes = kTripleChannels * (depth + sizeof(TripleChannel));
  std::vector<uint8_t> tape(DivideRoundingUp<size_t>(channels.size(), kTripleChannels) *
                            group_bytes);
  for (size_t c = 0; c < channels.size(); ++c) {
    uint8_t* group = &tape[c / kTripleChannels * group_bytes];
    const size_t lane = c % kTripleChannels;
    TripleChannel channel = {static_cast<uint32_t>(plan.ExcessBias(channels[c], c)),
                             plan.offsets[c], plan.scales[c]};
    channel.bias -= static_cast<uint32_t>(p.stretch_count) * kCentreOfSums;
    for (size_t k = 0; k < depth; ++k) {
      group[k * kTripleChannels + lane] = static_cast<uint8_t>(channels[c].weights[k] + 128);
      channel.bias += static_cast<uint32_t>(channels[c].weights[k] * p.input_zero_point);
    }
    std::memcpy(group + depth * kTripleChannels + lane * sizeof(channel), &channel,
                sizeof(channel));
  }
  return tape;
}

}  // namespace
}  // namespace scalar

bool PrepareConvInt8ScalarTriples(OpContext& op) {
  ConvLayer layer;
  if (!scalar::AnalyzeInt8Layer(op, &layer)) return false;
  if (layer.groups != 1 || !layer.has_constant_weights() || layer.input.elements() == 0 ||
      layer.depth() > scalar::kMaxTripleDepth) {
    return op.Decline();
  }
  const std::vector<ChannelPlan> channels = PlanChannels(layer);
  const auto plan =
      scalar::PlanEstimate(channels, OutputStageOf(layer), scalar::Offsets::kOfChannels);
  if (!plan) return op.Decline();

  auto* p = op.AddStep<ConvInt8ScalarTriplesParams>(SPRAT_KERNEL(ConvInt8ScalarTriples));
  if (p == nullptr) return false;
  const Window& w = layer.window;
  // A tile is listed whole before any of it is written.
  BindWindow(op, w, layer.input, layer.output, PixelLead(w, 0), &p->window);
  op.DeclareBatch(scalar::kTriplePixels);
  p->depth = layer.depth();
  p->stretch_depth = scalar::StretchDepthOf(layer, channels);
  p->stretch_count = DivideRoundingUp(p->depth, p->stretch_depth);
  p->padding_bytes = HasPadding(w) ? RoundUp<int32_t>(w.input_c, 4) : 0;
  p->input_zero_point = layer.input.zero_point();
  const auto zero_point = static_cast<uint32_t>(p->input_zero_point);
  p->zero_points = scalar::ToWords(zero_point, zero_point, zero_point);
  p->estimate = plan->layer;
  op.AddScratch(p->depth * sizeof(scalar::TripleInput), &p->inputs);
  op.AddScratch(p->stretch_count * sizeof(scalar::TripleStretch) + p->padding_bytes, &p->stretches);
  NoteConv(op, layer);
  return AddTableOf(op, scalar::PackTriples(*p, channels, *plan), &p->tape);
}

}  // namespace sprat
