// Gives a convolution the equal form that has tuned kernels.
#include <algorithm>

#include "compiler/catalog/catalog.h"
#include "compiler/graph/permute.h"
#include "compiler/passes/geometry.h"
#include "compiler/passes/passes.h"
#include "compiler/passes/scaling.h"
#include "sprat/kernels/reference/weighted_sum.h"

namespace sprat {
namespace {

// A weight that is used this often is worth twice its flash.
constexpr int64_t kLeastUsesToWiden = 8;
// So are this many weights, if that spares the code of the kernels for int4.
constexpr int64_t kFewWeights = 4096;

bool HasNarrowWeights(const Editor& editor, const GraphOperator& op) {
  return editor.Input(op, 1).type == DataType::kInt4 && editor.Output(op).type == DataType::kInt8 &&
         !editor.Output(op).shape.empty();
}

bool UsesWeightsOften(const Editor& editor, const GraphOperator& op) {
  return editor.Output(op).elements() >= kLeastUsesToWiden * editor.Output(op).shape.back();
}

bool MayRecast(const Editor& editor, const GraphOperator& op) {
  const bool weighs =
      op.code == Op::kConv2d || op.code == Op::kDepthwiseConv2d ||
      (op.code == Op::kFullyConnected && editor.Input(op, 1).quantization.zero_point() == 0);
  return weighs && HasOwnOptions(op) && editor.IsPure(op) && editor.IsPlainConstant(op.input(1));
}

int64_t SeldomUsedNarrowWeights(Editor& editor) {
  int64_t count = 0;
  for (const GraphOperator& op : editor.operators()) {
    if (!MayRecast(editor, op) || !HasNarrowWeights(editor, op) || UsesWeightsOften(editor, op)) {
      continue;
    }
    count += editor.Input(op, 1).elements();
  }
  return count;
}

bool WidenWeights(Editor& editor, GraphOperator& op, bool seldom_used_too) {
  if (!HasNarrowWeights(editor, op) || !(seldom_used_too || UsesWeightsOften(editor, op))) {
    return false;
  }
  GraphTensor filter = editor.Input(op, 1);
  std::vector<int8_t> weights(filter.elements());
  for (int32_t i = 0; i < std::ssize(weights); ++i) {
    weights[i] =
        static_cast<int8_t>(WeightAt(reinterpret_cast<const Int4*>(filter.data.data()), i));
  }
  filter.type = DataType::kInt8;
  filter.data = Blob::Of(weights);
  op.inputs[1] = editor.subgraph().AddTensor(std::move(filter));
  return true;
}

// The int8 kernels see for themselves that a depthwise layer over one channel is a convolution.
bool DepthwiseToConv(Editor& editor, GraphOperator& op) {
  const DataType type = editor.Input(op).type;
  const bool suits = type == DataType::kFloat32 || (type == DataType::kInt16 && op.input(2) >= 0);
  if (op.code != Op::kDepthwiseConv2d || !suits || !ReadGeometry(editor, op) ||
      editor.Input(op).shape[3] != 1 || ElementBits(editor.Input(op, 1).type) < 8) {
    return false;
  }
  Options options(Op::kConv2d);
  for (const char* name : {"padding", "stride_w", "stride_h", "dilation_w_factor",
                           "dilation_h_factor", kFusedActivation}) {
    options.Set(name, op.options.GetInt(name));
  }
  op.code = Op::kConv2d;
  op.options = std::move(options);
  op.inputs[1] = editor.subgraph().AddTensor(Permuted(editor.Input(op, 1), {3, 1, 2, 0}));
  return true;
}

template <typename T>
std::vector<T> Repeated(const std::vector<T>& values, int32_t times) {
  std::vector<T> all;
  for (int32_t i = 0; i < times; ++i) all.insert(all.end(), values.begin(), values.end());
  return all;
}

GraphTensor WithChannelsRepeated(GraphTensor tensor, int32_t times) {
  tensor.shape[0] *= times;
  GraphQuantization& quantization = tensor.quantization;
  if (quantization.scales.size() > 1) {
    quantization = {Repeated(quantization.scales, times),
                    Repeated(quantization.zero_points, times)};
  }
  return tensor;
}

// A kernel computes a group of channels at once. Where a layer has too few, neighbouring pixels
// make up the group, under one wider filter. Returns the reshape that must follow.
std::optional<GraphOperator> PixelsAsChannels(Editor& editor, GraphOperator& op, int32_t group) {
  std::optional<WindowGeometry> geometry =
      op.code == Op::kConv2d ? ReadGeometry(editor, op) : std::nullopt;
  if (!geometry || editor.Input(op).type != DataType::kInt8 ||
      (op.input(2) >= 0 &&
       (!editor.IsPlainConstant(op.inputs[2]) || editor.Input(op, 2).shape.size() != 1))) {
    return std::nullopt;
  }
  const GraphTensor filter = editor.Input(op, 1);
  std::vector<int32_t> shape = editor.Output(op).shape;
  const WindowAxis& across = (*geometry)[1];
  const int32_t pixels = group / std::max(shape[3], 1);
  if (filter.type != DataType::kInt8 || filter.shape[3] != editor.Input(op).shape[3] ||
      pixels < 4 || shape[2] % pixels != 0 || across.taps < 3 || across.stride != 1 ||
      across.dilation != 1) {
    return std::nullopt;
  }
  GraphTensor wide = WithChannelsRepeated(filter, pixels);
  wide.shape[2] += pixels - 1;
  const size_t row = static_cast<size_t>(filter.shape[2]) * filter.shape[3];
  const size_t wide_row = static_cast<size_t>(wide.shape[2]) * wide.shape[3];
  const size_t rows = filter.elements() / row;
  std::vector<uint8_t> weights(wide.elements());
  for (size_t i = 0; i < rows * pixels; ++i) {
    std::copy_n(filter.data.data() + i % rows * row, row,
                &weights[i * wide_row + i / rows * filter.shape[3]]);
  }
  wide.data = Blob(std::move(weights));
  op.inputs[1] = editor.subgraph().AddTensor(std::move(wide));
  if (op.input(2) >= 0) {
    GraphTensor bias = WithChannelsRepeated(editor.Input(op, 2), pixels);
    std::vector<int32_t> values = bias.data.As<int32_t>();
    values.resize(shape[3]);
    bias.data = Blob::Of(Repeated(values, pixels));
    op.inputs[2] = editor.subgraph().AddTensor(std::move(bias));
  }
  WriteGeometry(*geometry, op);
  op.options.Set("stride_w", int64_t{pixels});
  shape[2] /= pixels;
  shape[3] *= pixels;
  GraphOperator reshape = {.origins = op.origins};
  const int32_t output = op.outputs[0];
  op.outputs[0] = editor.AddLike(output, shape);
  editor.MakeReshape(reshape, op.outputs[0], output);
  return reshape;
}

}  // namespace

int64_t RecastLayers(Editor& editor, const PassInputs& inputs) {
  const bool saves_flash = inputs.options.goal == Goal::kFlash;
  const bool widens_all = SeldomUsedNarrowWeights(editor) <= kFewWeights;
  int64_t changed = 0;
  std::vector<GraphOperator> operators;
  for (GraphOperator& op : editor.operators()) {
    std::optional<GraphOperator> reshape;
    if (MayRecast(editor, op)) {
      const bool widened = !saves_flash && WidenWeights(editor, op, widens_all);
      if (!saves_flash) {
        reshape =
            PixelsAsChannels(editor, op, BackendOf(inputs.options.target).traits.channel_multiple);
      }
      changed += DepthwiseToConv(editor, op) || widened || reshape ? 1 : 0;
    }
    operators.push_back(op);
    if (reshape) operators.push_back(*std::move(reshape));
  }
  editor.operators() = std::move(operators);
  return changed;
}

}  // namespace sprat
