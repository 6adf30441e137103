#include "compiler/passes/conv_geometry.h"

#include <algorithm>

#include "sprat/ops/window_geometry.h"

namespace sprat {

std::optional<ConvGeometry> ReadGeometry(const Editor& editor, const GraphOperator& op) {
  if ((op.code != Op::kConv2d && op.code != Op::kDepthwiseConv2d) || !editor.IsPure(op) ||
      op.options.layout() != FindOptionsLayout(op.code)) {
    return std::nullopt;
  }
  const GraphTensor& input = editor.Input(op);
  const GraphTensor& filter = editor.Input(op, 1);
  if ((input.type == DataType::kFloat32 && filter.type != DataType::kFloat32) ||
      input.elements() == 0 || editor.Output(op).elements() == 0) {
    return std::nullopt;
  }
  const Options& options = op.options;
  ConvGeometry geometry = {
      ConvAxis{filter.shape[1], options.GetInt("stride_h"), options.GetInt("dilation_h_factor")},
      ConvAxis{filter.shape[2], options.GetInt("stride_w"), options.GetInt("dilation_w_factor")}};
  if (!op.custom_options.empty()) {
    const ExplicitPadding padding = op.custom_options.As<ExplicitPadding>()[0];
    geometry[0].before = padding.top;
    geometry[0].after = padding.bottom;
    geometry[1].before = padding.left;
    geometry[1].after = padding.right;
  } else if (options.GetText("padding") == "SAME") {
    for (size_t i = 0; i < geometry.size(); ++i) {
      ConvAxis& axis = geometry[i];
      const int64_t covered = (editor.Output(op).shape[i + 1] - 1) * axis.stride + axis.reach();
      const int64_t total = std::max<int64_t>(covered - input.shape[i + 1], 0);
      axis.before = total / 2;
      axis.after = total - axis.before;
    }
  }
  return geometry;
}

void WriteGeometry(const ConvGeometry& geometry, GraphOperator& op) {
  const auto& [height, width] = geometry;
  op.options.Set("padding", "VALID");
  op.options.Set("dilation_h_factor", height.dilation);
  op.options.Set("dilation_w_factor", width.dilation);
  op.custom_options = Blob::Of<ExplicitPadding>(
      {{ExplicitPadding::kMagic, static_cast<int32_t>(height.before),
        static_cast<int32_t>(height.after), static_cast<int32_t>(width.before),
        static_cast<int32_t>(width.after)}});
}

}  // namespace sprat
