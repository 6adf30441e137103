// Derives the constants of scalar/kernels/estimate.h, and proves the bound on its error.
#ifndef SPRAT_BACKENDS_SCALAR_HOST_ESTIMATE_PLAN_H_
#define SPRAT_BACKENDS_SCALAR_HOST_ESTIMATE_PLAN_H_

#include <optional>
#include <vector>

#include "compiler/packing/requantization.h"
#include "sprat/backends/scalar/kernels/estimate.h"

namespace sprat::scalar {

struct EstimatePlan {
  // The bias that gives a channel's excess in place of its accumulator.
  int32_t ExcessBias(const ChannelPlan& channel, size_t index) const {
    return WrappingSubtract(channel.bias, scales[index].low);
  }

  LayerEstimate layer = {};
  std::vector<ChannelScale> scales;
  std::vector<uint32_t> offsets;  // For each channel's Estimator.
};

// Offsets of their own leave the channels less error to share, and so fewer outputs to the exact
// rule.
enum class Offsets : uint8_t { kOfLayer, kOfChannels };

// Empty if a multiplier is 1 or more, or if an accumulator can wrap.
std::optional<EstimatePlan> PlanEstimate(const std::vector<ChannelPlan>& channels,
                                         const OutputStage& stage,
                                         Offsets offsets = Offsets::kOfLayer);

}  // namespace sprat::scalar

#endif  // SPRAT_BACKENDS_SCALAR_HOST_ESTIMATE_PLAN_H_
