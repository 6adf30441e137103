// Short text for the parts of a model, shared by the commands that list layers.
#ifndef TOOLKIT_INSPECT_WORDING_H_
#define TOOLKIT_INSPECT_WORDING_H_

#include <string>
#include <vector>

#include "toolkit/inspect/description.h"

namespace sprat {

// "1x49x10", or "scalar".
std::string ShapeText(const Dims& shape);
// The shapes of those tensors that are not constants, separated by commas.
std::string ShapesText(const SubgraphDescription& subgraph, const std::vector<int32_t>& tensors);
// "scale 0.5, zero point -3", or the range of per-channel scales. Empty if there is none.
std::string QuantizationText(const GraphQuantization& quantization);
// The options that matter most, such as "3x3 stride 2 SAME RELU".
std::string BriefOptions(const OperatorDescription& op, const SubgraphDescription& subgraph);
// "7" in the main subgraph; "2:7" in subgraph 2.
std::string OperatorLabel(int32_t subgraph, int32_t op);
// With separators; empty for 0, and "?" if the count is unknown.
std::string CountText(uint64_t count, const Arithmetic& of);

}  // namespace sprat

#endif  // TOOLKIT_INSPECT_WORDING_H_
