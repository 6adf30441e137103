// Packs int8 weights in the form of dsp/kernels/packed_weights.h.
#ifndef SPRAT_BACKENDS_DSP_HOST_GROUPS_H_
#define SPRAT_BACKENDS_DSP_HOST_GROUPS_H_

#include <optional>
#include <vector>

#include "compiler/packing/requantization.h"
#include "sprat/backends/dsp/kernels/packed_conv.h"

namespace sprat::dsp {

struct PackedGroups {
  PackedLayer layer = {};
  int32_t slack = 0;
  std::vector<int32_t> words;
};

// The bytes to add to each row of a patch: see PatchParams.
int32_t SlackOf(const Window& window);
// Whether patches without slack should have PatchLayout::kJoined.
bool CanJoinRows(const Window& window);

// Nothing if a proof fails. There are at least 4 channels, with a weight for each input of the
// window.
std::optional<PackedGroups> PackGroups(const Window& window, std::vector<ChannelPlan> channels,
                                       const OutputStage& stage, Rounding rounding, int32_t slack);

// For a SplitLayer. Both add to the ends of their lists, and the second fails for a pair of weights
// that a word cannot hold.
void AppendStarts(const ChannelPlan* group, std::vector<int32_t>* words);
[[nodiscard]] bool AppendWeights(const ChannelPlan* group, std::vector<int32_t>* words);
// One such word: the weights at two places, of two channels.
[[nodiscard]] bool AppendWord(const ChannelPlan* pair, size_t low, size_t high,
                              std::vector<int32_t>* words);

// Enough pairs of pixels to hide the cost of the calls, within the scratch of that level.
int32_t PairsAtOnce(const PackedLayer& layer, ScratchLevel level);

}  // namespace sprat::dsp

#endif  // SPRAT_BACKENDS_DSP_HOST_GROUPS_H_
