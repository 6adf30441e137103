#include "tests/support/model_builder.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace sprat {
namespace {

std::vector<int32_t> WindowOutput(const std::vector<int32_t>& input, const LayerSpec& spec,
                                  int channels) {
  const auto extent = [&](int size, int filter) {
    const int reach = spec.padding == "SAME" ? 0 : (filter - 1) * spec.dilation;
    return DivideRoundingUp(size - reach, spec.stride);
  };
  return {input[0], extent(input[1], spec.height), extent(input[2], spec.width), channels};
}

OptionList WindowOptions(const LayerSpec& spec, OptionList more) {
  more.insert(more.end(), {{"padding", spec.padding},
                           {"stride_h", spec.stride},
                           {"stride_w", spec.stride},
                           {"fused_activation_function", spec.activation}});
  return more;
}

OptionList ConvOptions(const LayerSpec& spec) {
  return WindowOptions(
      spec, {{"dilation_h_factor", spec.dilation}, {"dilation_w_factor", spec.dilation}});
}

template <typename T>
Blob RandomIntegers(Random& random, int64_t count, int limit) {
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(random.Int(-limit, limit));
  return Blob::Of(values);
}

}  // namespace

int ModelBuilder::AddTensor(GraphTensor tensor) {
  if (tensor.name.empty()) tensor.name = "tensor_" + std::to_string(subgraph().tensors.size());
  return subgraph().AddTensor(std::move(tensor));
}

int ModelBuilder::Input(GraphTensor tensor) {
  const int index = AddTensor(std::move(tensor));
  subgraph().inputs.push_back(index);
  return index;
}

int ModelBuilder::RandomConstant(GraphTensor tensor) {
  tensor.data = Blob(random_.Data(tensor.type, tensor.bytes()));
  return AddTensor(std::move(tensor));
}

int ModelBuilder::Ints(const std::vector<int32_t>& values, std::vector<int32_t> shape) {
  std::ranges::replace(shape, -1, static_cast<int32_t>(values.size()));
  return Constant({DataType::kInt32, std::move(shape)}, values);
}

GraphTensor ModelBuilder::Like(int tensor) const {
  const GraphTensor& source = graph_.subgraphs[current_].tensors[tensor];
  return {source.type, source.shape, source.quantization};
}

GraphTensor ModelBuilder::Like(int tensor, GraphQuantization quantization) const {
  GraphTensor like = Like(tensor);
  like.quantization = std::move(quantization);
  return like;
}

GraphTensor ModelBuilder::Reshaped(int tensor, std::vector<int32_t> shape) const {
  GraphTensor like = Like(tensor);
  like.shape = std::move(shape);
  return like;
}

int ModelBuilder::Add(Op op, std::vector<int32_t> inputs, GraphTensor output,
                      const OptionList& options) {
  const int index = AddTensor(std::move(output));
  AddOperator(op, std::move(inputs), {index}, options);
  return index;
}

GraphOperator& ModelBuilder::AddOperator(Op op, std::vector<int32_t> inputs,
                                         std::vector<int32_t> outputs, const OptionList& options) {
  GraphOperator added{op, std::move(inputs), std::move(outputs), Options(op)};
  for (const auto& [name, value] : options) added.options.Set(name, value);
  added.origins = {static_cast<int32_t>(subgraph().operators.size())};
  return subgraph().operators.emplace_back(std::move(added));
}

int ModelBuilder::AddWeightedLayer(int input, const LayerSpec& spec, const WeightedLayer& layer) {
  const int channels = layer.output_shape.back();
  GraphTensor output = Reshaped(input, layer.output_shape);
  GraphTensor filter{DataType::kFloat32, layer.filter_shape};
  GraphTensor bias{DataType::kFloat32, {channels}};
  if (output.type == DataType::kFloat32) {
    filter.data = Blob(random_.Data(filter.type, filter.bytes()));
    bias.data = Blob(random_.Data(bias.type, bias.bytes()));
  } else {
    const bool wide = output.type == DataType::kInt16;
    const float input_scale = output.quantization.scale();
    output.quantization =
        Quantized(input_scale * random_.Real(0.7F, 1.4F), wide ? 0 : random_.Int(-40, 40));
    // A sum of n products grows with the root of n; 73 is the deviation of one weight.
    const float gain =
        73 * std::sqrt(static_cast<float>(filter.elements()) / static_cast<float>(channels));
    filter.type = DataType::kInt8;
    filter.data = RandomIntegers<int8_t>(random_, filter.elements(), 127);
    filter.quantization.axis = spec.per_channel ? layer.channel_axis : 0;
    for (int i = 0; i < (spec.per_channel ? channels : 1); ++i) {
      const float scale = random_.Real(0.5F, 1.0F) / gain;
      filter.quantization.scales.push_back(scale);
      bias.quantization.scales.push_back(scale * input_scale);
    }
    filter.quantization.zero_points.resize(filter.quantization.scales.size());
    bias.quantization.zero_points = filter.quantization.zero_points;
    bias.type = wide ? DataType::kInt64 : DataType::kInt32;
    const auto limit = static_cast<int>(gain * 30);
    bias.data = wide ? RandomIntegers<int64_t>(random_, channels, limit * 256)
                     : RandomIntegers<int32_t>(random_, channels, limit);
  }
  return Add(layer.op, {input, AddTensor(filter), spec.bias ? AddTensor(bias) : -1}, output,
             layer.options);
}

int ModelBuilder::Conv(int input, const LayerSpec& spec) {
  const std::vector<int32_t> shape = tensor(input).shape;
  return AddWeightedLayer(input, spec,
                          {Op::kConv2d,
                           {spec.filters, spec.height, spec.width, shape[3]},
                           0,
                           WindowOutput(shape, spec, spec.filters),
                           ConvOptions(spec)});
}

int ModelBuilder::Depthwise(int input, const LayerSpec& spec) {
  const std::vector<int32_t> shape = tensor(input).shape;
  const int channels = shape[3] * spec.filters;
  OptionList options = ConvOptions(spec);
  options.emplace_back("depth_multiplier", spec.filters);
  return AddWeightedLayer(input, spec,
                          {Op::kDepthwiseConv2d,
                           {1, spec.height, spec.width, channels},
                           3,
                           WindowOutput(shape, spec, channels),
                           options});
}

int ModelBuilder::FullyConnected(int input, const LayerSpec& spec) {
  const int32_t depth = tensor(input).shape.back();
  const auto rows = static_cast<int32_t>(tensor(input).elements() / depth);
  return AddWeightedLayer(input, spec,
                          {Op::kFullyConnected,
                           {spec.filters, depth},
                           0,
                           {rows, spec.filters},
                           {{"fused_activation_function", spec.activation}}});
}

int ModelBuilder::Pool(Op op, int input, const LayerSpec& spec) {
  const std::vector<int32_t> shape = tensor(input).shape;
  return Add(op, {input}, Reshaped(input, WindowOutput(shape, spec, shape[3])),
             WindowOptions(spec, {{"filter_height", spec.height}, {"filter_width", spec.width}}));
}

int ModelBuilder::Reshape(int input, const std::vector<int32_t>& shape) {
  const int target = Ints(shape);
  return Add(Op::kReshape, {input, target}, Reshaped(input, shape));
}

int ModelBuilder::Concatenate(const std::vector<int32_t>& inputs, int axis) {
  GraphTensor output = Like(inputs[0]);
  output.shape[axis] = 0;
  for (const int32_t input : inputs) output.shape[axis] += tensor(input).shape[axis];
  return Add(Op::kConcatenation, inputs, output, {{"axis", axis}});
}

int ModelBuilder::Pad(int input, const std::vector<int32_t>& amounts) {
  GraphTensor output = Like(input);
  for (size_t i = 0; i < amounts.size(); ++i) output.shape[i / 2] += amounts[i];
  return Add(Op::kPad, {input, Ints(amounts, {static_cast<int32_t>(amounts.size() / 2), 2})},
             output);
}

int ModelBuilder::Slice(int input, int axis, int begin, int end) {
  GraphTensor output = Like(input);
  std::vector<int32_t> begins(output.shape.size());
  std::vector<int32_t> ends = output.shape;
  begins[axis] = begin;
  ends[axis] = end;
  output.shape[axis] = end - begin;
  return Add(Op::kStridedSlice,
             {input, Ints(begins), Ints(ends), Ints(std::vector<int32_t>(ends.size(), 1))}, output);
}

int ModelBuilder::VariableHandle(const std::string& name) {
  return Add(Op::kVarHandle, {}, {DataType::kResource}, {{"container", ""}, {"shared_name", name}});
}

int ModelBuilder::AddSubgraph() {
  current_ = static_cast<int>(graph_.subgraphs.size());
  graph_.subgraphs.emplace_back();
  return current_;
}

GraphOperator& ModelBuilder::Producer(int tensor) {
  for (GraphOperator& op : subgraph().operators) {
    if (std::ranges::count(op.outputs, tensor) != 0) return op;
  }
  throw std::logic_error("no operator writes the tensor");
}

}  // namespace sprat
