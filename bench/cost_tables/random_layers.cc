#include "bench/cost_tables/random_layers.h"

#include <algorithm>
#include <cmath>

#include "tests/support/model_builder.h"

namespace sprat {
namespace {

constexpr int kMostInt8Macs = 150000;
constexpr int kMostOtherMacs = 12000;
constexpr int kMostWeights = 12000;
constexpr int kMostElements = 6000;

struct Filter {
  int height;
  int width;
};

class LayerMaker {
 public:
  explicit LayerMaker(uint32_t seed) : m_(seed), random_(m_.random()) {
    if (random_.OneIn(5)) type_ = random_.OneIn(2) ? DataType::kFloat32 : DataType::kInt16;
  }

  Graph Layer() {
    const int kind = random_.Int(0, 23);
    if (kind == 0) m_.Output(LargeSpatial());
    if (kind >= 1 && kind < 4) m_.Output(LargeShallow());
    if (kind >= 4 && kind < 12) m_.Output(Convolution(/*depthwise=*/false));
    if (kind >= 12 && kind < 17) m_.Output(Convolution(/*depthwise=*/true));
    if (kind == 17) m_.Output(FullyConnected());
    if (kind == 18) m_.Output(Pool());
    if (kind > 18) m_.Output(Other());
    return m_.graph();
  }

  Graph Chain() {
    type_ = DataType::kInt8;
    int x = Input({1, random_.Int(30, 60), random_.Int(6, 12), random_.Pick({1, 3, 4})});
    for (int blocks = random_.Int(1, 2); blocks > 0; --blocks) {
      x = Finish(m_.Conv(x, {.filters = random_.Pick({16, 24, 32})}));
      x = Finish(m_.Depthwise(x, {.height = 3, .width = 3, .stride = random_.Int(1, 2)}));
      x = Finish(m_.Conv(x, {.filters = random_.Pick({4, 8})}));
    }
    m_.Output(x);
    return m_.graph();
  }

 private:
  // Evenly spread over the orders of magnitude.
  int Size(int low, int high) {
    const float logarithm =
        random_.Real(std::log(static_cast<float>(low)), std::log(static_cast<float>(high) + 1));
    return std::clamp(static_cast<int>(std::exp(logarithm)), low, high);
  }

  // Designers favour multiples of 8, and pruning leaves any number.
  int Channels(int most) {
    return random_.OneIn(3) || most < 8 ? Size(1, std::max(most, 1)) : 8 * Size(1, most / 8);
  }

  int MostMacs() const { return type_ == DataType::kInt8 ? kMostInt8Macs : kMostOtherMacs; }

  GraphQuantization AnyQuantization() {
    if (type_ == DataType::kFloat32) return {};
    const int zero_point = random_.OneIn(2) ? -128 : random_.Int(-60, 60);
    return Quantized(random_.Real(0.02F, 0.1F), type_ == DataType::kInt8 ? zero_point : 0);
  }

  int Input(std::vector<int32_t> shape) {
    return m_.Input({type_, std::move(shape), AnyQuantization()});
  }

  // Trained weights have a bell's shape, and some kernels are faster on small ones.
  void NarrowWeights(int output) {
    constexpr float kUniformDeviation = 73;
    const int deviation = random_.Int(15, 55);
    GraphTensor& filter = m_.tensor(m_.Producer(output).inputs[1]);
    std::vector<int8_t> weights(filter.data.size());
    for (int8_t& weight : weights) {
      int sum = 0;
      for (int i = 0; i < 3; ++i) sum += random_.Int(-deviation, deviation);
      weight = static_cast<int8_t>(std::clamp(sum, -127, 127));
    }
    filter.data = Blob::Of(weights);
    m_.tensor(output).quantization.scales[0] *= static_cast<float>(deviation) / kUniformDeviation;
  }

  // Gives a layer with weights a usual activation, and now and then an unusual scale.
  int Finish(int output) {
    if (type_ == DataType::kInt8 && !random_.OneIn(4)) NarrowWeights(output);
    if (random_.OneIn(3)) return output;
    m_.Producer(output).options.Set("fused_activation_function",
                                    random_.OneIn(5) ? "RELU6" : "RELU");
    if (type_ != DataType::kInt8) return output;
    GraphQuantization& quantization = m_.tensor(output).quantization;
    if (!random_.OneIn(6)) quantization.zero_points = {-128};
    if (random_.OneIn(8)) quantization.scales[0] *= random_.Pick({1e-3F, 0.03F, 30.0F, 1e3F});
    return output;
  }

  // Training leaves some channels with almost no weights and a huge bias.
  int WithOddChannel(int output) {
    const std::vector<int32_t> inputs = m_.Producer(output).inputs;
    std::vector<int32_t> bias = m_.tensor(inputs[2]).data.As<int32_t>();
    bias[0] = 1 << 24;
    m_.tensor(inputs[2]).data = Blob::Of(bias);
    for (const int32_t constant : {inputs[1], inputs[2]}) {
      m_.tensor(constant).quantization.scales[0] *= 1e-3F;
    }
    return output;
  }

  Filter AnyFilter(bool pointwise_too) {
    if (pointwise_too && random_.OneIn(2)) return {1, 1};
    if (random_.OneIn(2)) return {3, 3};
    if (random_.OneIn(2)) return {Size(2, 25), 1};
    return random_.OneIn(2) ? Filter{5, 5} : Filter{random_.Int(1, 11), random_.Int(2, 7)};
  }

  // An input that gives a layer about `pixels` outputs.
  int ImageFor(const LayerSpec& spec, int pixels, int channels) {
    const bool column = spec.width == 1 && (spec.height > 1 || random_.OneIn(4));
    const int width = column ? 1 : Size(1, std::min(pixels, 64));
    const int height = std::clamp(pixels / width, 1, 48);
    const auto extent = [&spec](int outputs, int taps) {
      if (spec.padding == "SAME") return outputs == 1 ? 1 : outputs * spec.stride;
      return (outputs - 1) * spec.stride + (taps - 1) * spec.dilation + 1;
    };
    return Input({1, extent(height, spec.height), extent(width, spec.width), channels});
  }

  int Convolution(bool depthwise) {
    const Filter filter = AnyFilter(!depthwise);
    const int taps = filter.height * filter.width;
    LayerSpec spec = {.height = filter.height,
                      .width = filter.width,
                      .stride = random_.Pick({1, 1, 2}),
                      .padding = random_.OneIn(filter.width == 1 ? 2 : 4) ? "VALID" : "SAME"};
    if (spec.stride == 1 && taps > 1 && random_.OneIn(20)) spec.dilation = 2;
    const bool first_layer = !depthwise && taps > 1 && random_.OneIn(3);
    const int depth = first_layer ? random_.Pick({1, 3})
                                  : Channels(std::min(256, (depthwise ? 2400 : 640) / taps));
    const int most_filters = std::min(kMostWeights, MostMacs() / 4) / (taps * depth);
    spec.filters = depthwise ? (depth < 8 && random_.OneIn(3) ? Size(2, 8) : 1)
                             : Channels(std::min(256, most_filters));
    const int outputs = depthwise ? depth * spec.filters : spec.filters;
    const int most_pixels = std::max(
        1, std::min(MostMacs() / (taps * depth * spec.filters), 2 * kMostElements / outputs));
    const int x = ImageFor(
        spec, random_.OneIn(2) ? random_.Int(1, most_pixels) : Size(1, most_pixels), depth);
    if (depthwise && type_ == DataType::kInt8 && random_.OneIn(5)) {
      return Finish(WithOddChannel(m_.Depthwise(x, spec)));
    }
    return Finish(depthwise ? m_.Depthwise(x, spec) : m_.Conv(x, spec));
  }

  // Some kernels are chosen only for a layer that is worth their flash.
  int LargeSpatial() {
    type_ = DataType::kInt8;
    const int depth = 4 * random_.Int(2, 6);
    const int width = random_.OneIn(4) ? random_.Int(14, 40) : 8 * random_.Int(2, 6);
    const int x = Input({1, random_.Int(500, 800) / width, width, depth});
    return Finish(m_.Conv(x, {.filters = 4 * Size(1, 64 / depth + 1), .height = 3, .width = 3}));
  }

  // The same, with many outputs of up to 128 products each.
  int LargeShallow() {
    type_ = DataType::kInt8;
    const Filter filter = random_.OneIn(3) ? AnyFilter(false) : Filter{1, 1};
    const int taps = filter.height * filter.width;
    const int depth = taps > 1
                          ? Size(1, std::max(64 / taps, 1))
                          : random_.Pick({16, 32, 48, 64, 128, 128}) - 8 * random_.Pick({0, 0, 1});
    const LayerSpec spec = {.filters = 8 * Size(1, 12),
                            .height = filter.height,
                            .width = filter.width,
                            .stride = taps > 1 ? random_.Int(1, 2) : 1};
    return Finish(m_.Conv(ImageFor(spec, random_.Int(1100, 2200) / spec.filters, depth), spec));
  }

  int FullyConnected() {
    const int depth = Channels(1024);
    const int units = Channels(std::min(512, kMostWeights / depth));
    const int rows =
        random_.OneIn(5) ? Size(1, std::clamp(MostMacs() / (depth * units), 1, 32)) : 1;
    return Finish(m_.FullyConnected(Input({rows, depth}),
                                    {.filters = units, .per_channel = random_.OneIn(2)}));
  }

  int Pool() {
    const Op op = random_.Pick({Op::kAveragePool2d, Op::kMaxPool2d});
    const bool global = random_.OneIn(2);
    const int size = random_.Int(2, 3);
    const LayerSpec spec = {.height = global ? Size(2, 24) : size,
                            .width = global ? Size(1, 8) : size,
                            .stride = 2,
                            .padding = global || random_.OneIn(2) ? "VALID" : "SAME"};
    const int channels = Channels(global ? 256 : 64);
    return m_.Pool(op, ImageFor(spec, global ? 1 : Size(1, kMostElements / 4 / channels), channels),
                   spec);
  }

  int Other() {
    const int channels = Channels(128);
    const int height = Size(2, 12);
    const int width = Size(1, std::clamp(kMostElements / 3 / (channels * height), 1, 16));
    const int x = Input({1, height, width, channels});
    switch (random_.Int(0, 10)) {
      case 0:
      case 1:
        return m_.Add(random_.Pick({Op::kAdd, Op::kAdd, Op::kAdd, Op::kSub, Op::kMul}),
                      {x, Input(m_.tensor(x).shape)}, m_.Like(x, AnyQuantization()),
                      {{"fused_activation_function", random_.OneIn(2) ? "RELU" : "NONE"}});
      case 2:
        return m_.Add(Op::kMean, {x, m_.Ints({1, 2})}, {type_, {1, channels}, AnyQuantization()});
      case 3:
        return Squash(Op::kSoftmax, Input({Size(1, 4), Size(2, 200)}), {{"beta", 1.0F}});
      case 4:
        return Squash(Op::kLogistic, x, {});
      case 5:
        return Convert(x);
      case 6:
        return m_.Pad(x, {0, 0, random_.Int(0, 2), 1, random_.Int(0, 2), 1, 0, 0});
      case 7:
        return m_.Concatenate({x, m_.Input(m_.Like(x))}, random_.Pick({1, 3}));
      case 8:
        return Exchange(Input({1, Size(1, 32), 1, 4 * Size(2, 24)}));
      case 9:
        return m_.Add(Op::kTranspose, {x, m_.Ints({0, 3, 1, 2})},
                      m_.Reshaped(x, {1, channels, height, width}));
      default:
        return random_.OneIn(2) ? m_.Slice(x, 1, 1, height) : m_.Slice(x, 3, 0, (channels + 1) / 2);
    }
  }

  // Stores its input, and gives the one before.
  int Exchange(int x) {
    const int handle = m_.VariableHandle("state" + std::to_string(random_.Int(0, 1 << 30)));
    const int previous = m_.ReadVariable(handle, m_.Like(x));
    m_.AssignVariable(handle, x);
    return previous;
  }

  // An operator whose results are from 0 to 1.
  int Squash(Op op, int x, const OptionList& options) {
    GraphQuantization quantization;
    if (type_ == DataType::kInt8) quantization = Quantized(1.0F / 256, -128);
    if (type_ == DataType::kInt16) quantization = Quantized(1.0F / 32768);
    return m_.Add(op, {x}, m_.Like(x, quantization), options);
  }

  int Convert(int x) {
    const bool to_float = type_ != DataType::kFloat32 && random_.OneIn(2);
    if (to_float) return m_.Add(Op::kDequantize, {x}, {DataType::kFloat32, m_.tensor(x).shape});
    return m_.Add(Op::kQuantize, {x}, {DataType::kInt8, m_.tensor(x).shape, Quantized(0.01F, 3)});
  }

  ModelBuilder m_;
  Random& random_;
  DataType type_ = DataType::kInt8;
};

}  // namespace

Graph RandomLayer(uint32_t seed) { return LayerMaker(seed).Layer(); }

Graph RandomChain(uint32_t seed) { return LayerMaker(seed).Chain(); }

void AddBeside(const Graph& part, Graph& whole) {
  whole.subgraphs.resize(1);
  Subgraph& to = whole.subgraphs[0];
  Subgraph from = part.subgraphs[0];
  const auto shifted = [first =
                            static_cast<int32_t>(to.tensors.size())](std::vector<int32_t> indices) {
    for (int32_t& index : indices) index += index >= 0 ? first : 0;
    return indices;
  };
  for (GraphOperator& op : from.operators) {
    op.inputs = shifted(op.inputs);
    op.outputs = shifted(op.outputs);
    to.operators.push_back(op);
  }
  for (const int32_t input : shifted(from.inputs)) to.inputs.push_back(input);
  for (const int32_t output : shifted(from.outputs)) to.outputs.push_back(output);
  to.tensors.insert(to.tensors.end(), from.tensors.begin(), from.tensors.end());
}

}  // namespace sprat
