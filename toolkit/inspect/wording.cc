#include "toolkit/inspect/wording.h"

#include <fmt/format.h>

#include <algorithm>

#include "toolkit/text/quantity.h"

namespace sprat {
namespace {

// "2", or "2x1" if the two differ. Empty if both are 1.
std::string Pair(const Options& options, const char* height, const char* width) {
  if (!options.Has(height) || !options.Has(width)) return {};
  const int64_t h = options.GetInt(height);
  const int64_t w = options.GetInt(width);
  if (h != w) return fmt::format("{}x{}", h, w);
  return h == 1 ? "" : std::to_string(h);
}

std::string WindowSize(const OperatorDescription& op, const SubgraphDescription& subgraph) {
  if (op.options.Has("filter_height")) {
    return fmt::format("{}x{}", op.options.GetInt("filter_height"),
                       op.options.GetInt("filter_width"));
  }
  if (op.inputs.size() < 2 || op.inputs[1] < 0) return {};
  const Dims& filter = subgraph.tensors[op.inputs[1]].shape;
  return filter.size() == 4 ? fmt::format("{}x{}", filter[1], filter[2]) : "";
}

}  // namespace

std::string ShapeText(const Dims& shape) {
  return shape.empty() ? "scalar" : fmt::format("{}", fmt::join(shape, "x"));
}

std::string ShapesText(const SubgraphDescription& subgraph, const std::vector<int32_t>& tensors) {
  constexpr size_t kMostShown = 3;
  std::vector<std::string> shapes;
  for (const int32_t index : tensors) {
    if (index < 0) continue;
    const TensorDescription& tensor = subgraph.tensors[index];
    if (tensor.role != TensorRole::kConstant && tensor.type != DataType::kResource) {
      shapes.push_back(ShapeText(tensor.shape));
    }
  }
  if (shapes.size() > kMostShown) {
    return fmt::format("{} and {} more", shapes[0], shapes.size() - 1);
  }
  return fmt::format("{}", fmt::join(shapes, ", "));
}

std::string QuantizationText(const GraphQuantization& quantization) {
  if (quantization.scales.empty()) return {};
  if (quantization.scales.size() == 1) {
    return fmt::format("scale {}, zero point {}", quantization.scale(), quantization.zero_point());
  }
  const auto [least, most] = std::ranges::minmax(quantization.scales);
  return fmt::format("{} scales on axis {}, {:.3g} to {:.3g}", quantization.scales.size(),
                     quantization.axis, least, most);
}

std::string BriefOptions(const OperatorDescription& op, const SubgraphDescription& subgraph) {
  const Options& options = op.options;
  const bool slides = options.Has("stride_h");
  std::vector<std::string> words;
  if (slides) {
    words.push_back(WindowSize(op, subgraph));
    const std::string stride = Pair(options, "stride_h", "stride_w");
    if (!stride.empty()) words.push_back("stride " + stride);
    const std::string dilation = Pair(options, "dilation_h_factor", "dilation_w_factor");
    if (!dilation.empty()) words.push_back("dilation " + dilation);
  }
  for (size_t i = 0; i < options.fields().size(); ++i) {
    const std::string_view name = options.fields()[i].name;
    const std::string value = options.ToString(i);
    if (name == "padding" || name == "fused_activation_function") {
      if (value != "NONE") words.push_back(value);
    } else if (!slides && options.IsSet(i) && value != "false" && value != "0" && value != "" &&
               name != "quantized_bias_type" && name != "pot_scale_int16") {
      words.push_back(value == "true" ? std::string(name) : fmt::format("{}={}", name, value));
    }
  }
  std::erase(words, "");
  return fmt::format("{}", fmt::join(words, " "));
}

std::string OperatorLabel(int32_t subgraph, int32_t op) {
  return subgraph == 0 ? std::to_string(op) : fmt::format("{}:{}", subgraph, op);
}

std::string CountText(uint64_t count, const Arithmetic& of) {
  if (count == 0) return of.partial() ? "?" : "";
  return Grouped(count) + (of.partial() ? "+" : "");
}

}  // namespace sprat
