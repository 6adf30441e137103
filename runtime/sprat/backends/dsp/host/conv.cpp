// CONV_2D and FULLY_CONNECTED on packed int8 weights. A layer for which a proof fails is declined.
#include <algorithm>

#include <numeric>
#include "compiler/packing/table.h"
#include "sprat/backends/dsp/host/groups.h"
#include "sprat/backends/dsp/kernels/split_vector.h"
#include "sprat/backends/dsp/ops/conv_plan.h"

namespace sprat {
namespace {

using dsp::Rounding;

// Declines unless the layer is one product with a vector if `is_vector`, and otherwise more. With
// too few input channels for a quad, a grouped or depthwise layer is taken as a plain convolution.
bool AnalyzePacked(OpContext& op, bool is_vector, ConvLayer* layer) {
  if (!AnalyzeConv(op, DataType::kInt8, DataType::kInt8, layer)) return false;
  const Window& w = layer->window;
  const bool suits = (layer->groups == 1 || w.input_c < 4) && w.output_c >= 4 &&
                     layer->has_constant_weights() && FilterZeroPoint(*layer) == 0;
  return (suits && is_vector == (dsp::IsVector(w) && dsp::PatchDepth(w, 0) >= 4)) || op.Decline();
}

std::optional<dsp::PackedGroups> PackLayer(const ConvLayer& layer, Rounding rounding,
                                           int32_t slack) {
  return dsp::PackGroups(layer.window, WithoutGroups(layer, PlanChannels(layer)),
                         OutputStageOf(layer), rounding, slack);
}

// A group is copied for each batch, so a batch of fewer than four pairs gains nothing. Shallow
// layers take more, which costs them little scratch.
int32_t PairsToHoldFor(const dsp::PackedLayer& layer, ScratchLevel level) {
  constexpr int32_t kPairs[] = {8, 4, 16};
  constexpr int32_t kBytes[] = {768, 256, 2560};
  const auto index = static_cast<size_t>(level);
  return std::clamp(kBytes[index] / 16 / dsp::QuadsOf(layer.depth), kPairs[index], 64);
}

bool PrepareGroups(OpContext& op, Kernel kernel, Rounding rounding, bool held) {
  ConvLayer layer;
  if (!AnalyzePacked(op, /*is_vector=*/false, &layer)) return false;
  if (held && layer.output.elements() / layer.window.output_c < 6) return op.Decline();
  const std::optional<dsp::PackedGroups> groups =
      PackLayer(layer, rounding, dsp::SlackOf(layer.window));
  if (!groups) return op.Decline();
  auto* p = op.AddStep<ConvInt8DspPackedParams>(kernel, held ? sizeof(Ref) : 0);
  if (p == nullptr) return false;
  p->patches.slack = static_cast<uint8_t>(groups->slack);
  p->layer = groups->layer;
  dsp::BindPatches(op, layer,
                   (held ? PairsToHoldFor : dsp::PairsAtOnce)(p->layer, op.scratch_level()),
                   &p->patches);
  if (groups->slack == 0 && dsp::CanJoinRows(layer.window)) {
    p->patches.layout = dsp::PatchLayout::kJoined;
  }
  if (held) {
    op.AddScratch(sizeof(int32_t) * dsp::GroupWords(dsp::QuadsOf(p->layer.depth), rounding),
                  &reinterpret_cast<ConvInt8DspHeldParams*>(p)->held);
  }
  NoteConv(op, layer);
  return AddTableOf(op, groups->words, &p->tape);
}

struct SplitTables {
  std::vector<int32_t> weights;
  std::vector<int32_t> starts;
  std::vector<dsp::GroupScales> scales;
};

// Two channels' weights for one pair of split_vector.h.
bool AppendSplitWord(const ChannelPlan* channels, size_t pair, std::vector<int32_t>* words) {
  const bool in_quad = pair < channels->weights.size() / 4 * 2;
  const size_t first = in_quad ? pair / 2 * 4 + pair % 2 : 2 * pair;
  return dsp::AppendWord(channels, first, first + (in_quad ? 2 : 1), words);
}

std::optional<SplitTables> PackSplit(const ConvLayer& layer) {
  std::vector<ChannelPlan> channels = WithoutGroups(layer, PlanChannels(layer));
  for (ChannelPlan& channel : channels) {
    const int32_t total = std::accumulate(channel.weights.begin(), channel.weights.end(), 0);
    channel.bias = WrappingAdd(channel.bias, WrappingMultiply(total, layer.input.zero_point()));
  }
  SplitTables tables;
  for (size_t first = 0; first < channels.size(); first += 4) {
    const ChannelPlan* group = &channels[std::min(first, channels.size() - 4)];
    dsp::AppendStarts(group, &tables.starts);
    dsp::GroupScales& scales = tables.scales.emplace_back();
    for (int i = 0; i < 4; ++i) {
      const dsp::Scale scale = dsp::ToScale(group[i].multiplier);
      if (scale.shift < 1 || !group[i].accumulator.FitsInt32(8 * (i % 2))) return std::nullopt;
      scales.fractions[i] = scale.fraction;
      scales.shifts[i] = static_cast<uint8_t>(scale.shift);
    }
    for (size_t word = 0; word < RoundUp<size_t>(group->weights.size(), 2); ++word) {
      if (!AppendSplitWord(group + word % 2 * 2, word / 2, &tables.weights)) return std::nullopt;
    }
  }
  return tables;
}

}  // namespace

bool PrepareConvInt8DspFolded(OpContext& op) {
  return PrepareGroups(op, SPRAT_KERNEL(ConvInt8DspFolded), Rounding::kFolded, false);
}
bool PrepareConvInt8DspExact(OpContext& op) {
  return PrepareGroups(op, SPRAT_KERNEL(ConvInt8DspExact), Rounding::kExact, false);
}
bool PrepareConvInt8DspFoldedHeld(OpContext& op) {
  return PrepareGroups(op, SPRAT_KERNEL(ConvInt8DspFoldedHeld), Rounding::kFolded, true);
}
bool PrepareConvInt8DspExactHeld(OpContext& op) {
  return PrepareGroups(op, SPRAT_KERNEL(ConvInt8DspExactHeld), Rounding::kExact, true);
}

bool PrepareDenseInt8DspSplit(OpContext& op) {
  ConvLayer layer;
  if (!AnalyzePacked(op, /*is_vector=*/true, &layer)) return false;
  const std::optional<SplitTables> tables = PackSplit(layer);
  if (!tables) return op.Decline();
  auto* p = op.AddStep<DenseInt8DspSplitParams>(SPRAT_KERNEL(DenseInt8DspSplit));
  if (p == nullptr) return false;
  p->depth = dsp::PatchDepth(layer.window, 0);
  p->channels = layer.window.output_c;
  op.Read(layer.input, &p->input, kInPlace);  // It is widened before anything is written.
  op.Write(layer.output, &p->output);
  op.AddScratch(sizeof(uint32_t) * DivideRoundingUp(p->depth, 2), &p->pairs);
  p->input_zero_point = static_cast<int8_t>(layer.input.zero_point());
  p->output_zero_point = static_cast<int8_t>(layer.output.zero_point());
  p->range = dsp::RangeAfter(layer.activation, layer.output);
  NoteConv(op, layer);
  return AddTableOf(op, tables->weights, &p->weights) &&
         AddTableOf(op, tables->starts, &p->starts) && AddTableOf(op, tables->scales, &p->scales);
}

bool PrepareDenseInt8DspPacked(OpContext& op) {
  ConvLayer layer;
  if (!AnalyzePacked(op, /*is_vector=*/true, &layer)) return false;
  std::optional<dsp::PackedGroups> groups;
  for (const Rounding rounding : {Rounding::kShared, Rounding::kFolded, Rounding::kExact}) {
    if (!groups) groups = PackLayer(layer, rounding, 0);
  }
  if (!groups) return op.Decline();
  auto* p = op.AddStep<DenseInt8DspPackedParams>(SPRAT_KERNEL(DenseInt8DspPacked));
  if (p == nullptr) return false;
  op.Read(layer.input, &p->input);
  op.Write(layer.output, &p->output);
  p->layer = groups->layer;
  p->range = dsp::RangeAfter(layer.activation, layer.output);
  NoteConv(op, layer);
  return AddTableOf(op, groups->words, &p->tape);
}

}  // namespace sprat
