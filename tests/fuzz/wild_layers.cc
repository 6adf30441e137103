// Recipes for the operators with weights or windows.
#include <algorithm>

#include "tests/fuzz/wild_graph.h"

namespace sprat {
namespace {

using enum DataType;

DataType WeightType(const Draft& d) {
  if (d.Mentions("int4")) return kInt4;
  return d.type == kInt16 || d.Mentions("int8 weights") ? kInt8 : d.type;
}

// `axis` is that of the channels, or -1 where there can be one scale only.
int Weights(Draft& d, DataType type, const Sizes& dims, int axis) {
  GraphTensor weights{type, dims};
  if (type != kFloat32) {
    const bool per_channel = axis >= 0 && type != kUint8 && !d.choices.OneIn(3);
    GraphQuantization& quantization = weights.quantization;
    quantization.axis = per_channel ? axis : 0;
    quantization.scales.resize(per_channel ? std::min(dims[axis], 256) : 1);
    for (float& scale : quantization.scales) scale = d.m.random().Real(0.0005F, 0.004F);
    quantization.zero_points.resize(quantization.scales.size(), type == kUint8 ? 120 : 0);
  }
  return weights.elements() > 1 << 14 ? d.m.Input(weights) : d.m.RandomConstant(weights);
}

int Bias(Draft& d, int channels) {
  const DataType wide = d.type == kInt16 && !d.choices.OneIn(4) ? kInt64 : kInt32;
  return d.m.RandomConstant({d.type == kFloat32 ? kFloat32 : wide, {channels}});
}

int OptionalBias(Draft& d, int channels) { return d.choices.OneIn(6) ? -1 : Bias(d, channels); }

int State(Draft& d, GraphTensor tensor) {
  tensor.is_variable = true;
  return d.m.AddTensor(std::move(tensor));
}

OptionList Strides(Choices& c) {
  const int stride = c.Pick({1, 1, 2, 3});
  return {{"stride_h", stride}, {"stride_w", c.OneIn(4) ? c.Int(1, 4) : stride}};
}

void AddConvolution(Draft& d) {
  Choices& c = d.choices;
  const int x = d.Operand(4, 4);
  const Sizes in = d.DimsOf(x);
  const int height = c.Pick({3, 3, 1, 1, 2, 5});
  const int width = c.OneIn(4) ? c.Int(1, 5) : height;
  const bool depthwise = d.op == Op::kDepthwiseConv2d;
  const int multiplier = c.Pick({1, 1, 1, 2, 3, 8});
  const int channels = depthwise ? in[3] * multiplier : d.Dim();
  const int depth = in[3] % 2 == 0 && c.OneIn(8) ? in[3] / 2 : in[3];
  const int filter = depthwise ? Weights(d, WeightType(d), {1, height, width, channels}, 3)
                               : Weights(d, WeightType(d), {channels, height, width, depth}, 0);
  const int bias = OptionalBias(d, channels);
  OptionList options = Strides(c);
  if (d.op == Op::kTransposeConv) {
    const auto scaled = [&](int axis) {
      return in[axis] * static_cast<int32_t>(std::get<int64_t>(options[axis - 1].second));
    };
    const int shape = d.m.Ints({in[0], scaled(1), scaled(2), channels});
    return d.Emit({shape, filter, x, bias}, {d.Describe(d.type, in)}, options);
  }
  options.emplace_back("dilation_h_factor", c.Pick({1, 1, 1, 2}));
  options.emplace_back("dilation_w_factor", c.Pick({1, 1, 1, 3}));
  if (depthwise) options.emplace_back("depth_multiplier", multiplier);
  d.Emit({x, filter, bias}, {d.Describe(d.type, in)}, options);
}

void AddPool(Draft& d) {
  const int x = d.Operand(4, 4);
  const bool global = d.choices.OneIn(4);
  OptionList options = Strides(d.choices);
  options.emplace_back("filter_height", global ? d.DimsOf(x)[1] : d.choices.Int(1, 4));
  options.emplace_back("filter_width", global ? d.DimsOf(x)[2] : d.choices.Int(1, 4));
  d.EmitLike(x, {x}, options);
}

void AddFullyConnected(Draft& d) {
  const int x = d.Operand(1, 4);
  const int units = d.Dim();
  d.Emit({x, Weights(d, WeightType(d), {units, d.DimsOf(x).back()}, 0), OptionalBias(d, units)},
         {d.Describe(d.type, {})});
}

void AddMatmul(Draft& d) {
  const int x = d.Operand(2, 4);
  Sizes dims = d.DimsOf(x);
  const int adjoint_x = d.choices.Int(0, 1);
  const int adjoint_y = d.choices.Int(0, 1);
  const int32_t depth = dims.rbegin()[adjoint_x];
  if (d.choices.OneIn(2)) dims.resize(2);
  dims.rbegin()[adjoint_y] = d.Dim();
  dims.rbegin()[1 - adjoint_y] = depth;
  const int y = d.Mentions("weights") ? Weights(d, kInt8, dims, -1) : d.Value(d.type, dims);
  d.Emit({x, y}, {d.Describe(d.type, {})}, {{"adj_x", adjoint_x}, {"adj_y", adjoint_y}});
}

void AddSvdf(Draft& d) {
  const int x = d.Operand(2, 2);
  const Sizes in = d.DimsOf(x);
  const int rank = d.choices.Int(1, 3);
  const int units = d.Dim();
  const int memory = d.Dim();
  const DataType time = d.Mentions("int16") ? kInt16 : WeightType(d);
  const DataType state = d.type == kFloat32 ? kFloat32 : time;
  d.Emit({x, Weights(d, WeightType(d), {units * rank, in[1]}, -1),
          Weights(d, time, {units * rank, memory}, -1), OptionalBias(d, units),
          State(d, d.Describe(state, {in[0], memory * units * rank}))},
         {d.Describe(d.type, {})}, {{"rank", rank}});
}

void AddLstm(Draft& d) {
  const int x = d.Operand(3, 3);
  const Sizes in = d.DimsOf(x);
  const int cells = d.Dim();
  const int time_major = d.choices.Int(0, 1);
  Sizes inputs(24, -1);
  inputs[0] = x;
  for (int gate = 0; gate < 4; ++gate) {
    inputs[1 + gate] = Weights(d, WeightType(d), {cells, in[2]}, -1);
    inputs[5 + gate] = Weights(d, WeightType(d), {cells, cells}, -1);
    inputs[12 + gate] = Bias(d, cells);
  }
  const GraphTensor hidden = d.Describe(d.type, {in[time_major], cells});
  inputs[18] = State(d, hidden);
  inputs[19] = State(d, d.Describe(d.type == kFloat32 ? kFloat32 : kInt16, hidden.shape));
  d.Emit(inputs, {hidden},
         {{"time_major", time_major},
          {"fused_activation_function", "TANH"},
          {"diagonal_recurrent_tensors", 0}});
}

}  // namespace

bool AddWildLayer(Draft& d) {
  switch (d.op) {
    case Op::kConv2d:
    case Op::kDepthwiseConv2d:
    case Op::kTransposeConv:
      AddConvolution(d);
      return true;
    case Op::kAveragePool2d:
    case Op::kMaxPool2d:
    case Op::kL2Pool2d:
      AddPool(d);
      return true;
    case Op::kFullyConnected:
      AddFullyConnected(d);
      return true;
    case Op::kBatchMatmul:
      AddMatmul(d);
      return true;
    case Op::kSvdf:
      AddSvdf(d);
      return true;
    case Op::kUnidirectionalSequenceLstm:
      AddLstm(d);
      return true;
    default:
      return false;
  }
}

}  // namespace sprat
