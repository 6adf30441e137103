#include "tests/support/random_network.h"

#include <vector>

namespace sprat {
namespace {

template <typename Predicate>
void ZeroWeights(GraphTensor& filter, Predicate chosen) {
  std::vector<int8_t> weights = filter.data.As<int8_t>();
  for (int i = 0; i < std::ssize(weights); ++i) {
    if (chosen(i)) weights[i] = 0;
  }
  filter.data = Blob::Of(weights);
}

class NetworkMaker {
 public:
  explicit NetworkMaker(ModelBuilder& m) : m_(m), random_(m.random()) {}

  void Make(int layers) {
    images_ = {
        m_.Input({DataType::kInt8,
                  {random_.Int(1, 2), random_.Int(3, 8), random_.Int(3, 8), random_.Int(1, 6)},
                  Quantized(0.05F, random_.Int(-20, 20))})};
    images_.push_back(Conv(images_[0], random_.Int(5, 14)));
    for (int i = 0; i < layers; ++i) {
      images_.push_back(Layer(random_.OneIn(5) ? AnyImage() : images_.back()));
    }
    m_.Output(Head(images_.back()));
    if (random_.OneIn(3)) m_.Output(Head(AnyImage()));
  }

 private:
  int AnyImage() { return images_[random_.Int(1, static_cast<int>(images_.size()) - 1)]; }
  int Channels(int tensor) { return m_.tensor(tensor).shape.back(); }
  GraphQuantization AnyScale() {
    return Quantized(random_.Real(0.03F, 0.08F), random_.Int(-30, 30));
  }

  LayerSpec Window(int input, int filters) {
    const std::vector<int32_t> shape = m_.tensor(input).shape;
    const bool large = shape[1] >= 5 && shape[2] >= 5;
    return {.filters = filters,
            .height = random_.Int(1, 3),
            .width = random_.Int(1, 3),
            .stride = large && random_.OneIn(3) ? 2 : 1,
            .padding = large && random_.OneIn(2) ? "VALID" : "SAME",
            .activation = random_.Pick({"NONE", "NONE", "RELU", "RELU6"}),
            .bias = !random_.OneIn(5),
            .per_channel = !random_.OneIn(4)};
  }

  int Prune(int output, int input) {
    const bool has_bias = m_.Producer(output).inputs[2] >= 0;
    const int odds = random_.Pick({2, 3, 100});
    for (int filter = 0; filter < Channels(output); ++filter) {
      if (random_.OneIn(odds)) ZeroFilter(m_, output, filter);
      if (has_bias && random_.OneIn(8)) {
        SetBias(m_, output, filter, random_.Pick({-(1 << 30), -300000, 300000, 1 << 30}));
      }
    }
    for (int channel = 0; channel < Channels(input); ++channel) {
      if (random_.OneIn(odds + 2)) ZeroInputChannel(m_, output, channel);
    }
    return output;
  }

  int Conv(int input, int filters) { return Prune(m_.Conv(input, Window(input, filters)), input); }
  int Depthwise(int input) {
    return Prune(m_.Depthwise(input, Window(input, random_.OneIn(8) ? 2 : 1)), input);
  }

  int Residual(int input) {
    const int wide =
        Prune(m_.Conv(input, {.filters = random_.Int(5, 14), .activation = "RELU"}), input);
    const int branch = Prune(m_.Conv(wide, {.filters = Channels(input)}), wide);
    return m_.Add(random_.Pick({Op::kAdd, Op::kSub, Op::kMul}), {input, branch},
                  m_.Like(input, AnyScale()));
  }

  int Layer(int x) {
    switch (random_.Int(0, 9)) {
      case 0:
      case 1:
        return Conv(x, random_.Int(5, 14));
      case 2:
        return Depthwise(x);
      case 3: {
        const int padded = m_.Pad(x, {0, 0, random_.Int(0, 1), random_.Int(0, 2), random_.Int(0, 1),
                                      random_.Int(0, 1), 0, random_.OneIn(8) ? 1 : 0});
        return random_.OneIn(2) ? Depthwise(padded) : Conv(padded, random_.Int(5, 14));
      }
      case 4:
        return m_.Pool(random_.Pick({Op::kMaxPool2d, Op::kAveragePool2d}), x, Window(x, 1));
      case 5:
        return m_.Add(random_.Pick({Op::kRelu, Op::kRelu6}), {x},
                      random_.OneIn(4) ? m_.Like(x, AnyScale()) : m_.Like(x));
      case 6:
        return Residual(x);
      case 7: {
        const int offsets =
            m_.RandomConstant({DataType::kInt8, {random_.Pick({1, Channels(x)})}, AnyScale()});
        return m_.Add(Op::kAdd, {x, m_.Add(Op::kRelu, {offsets}, m_.Like(offsets))},
                      m_.Like(x, AnyScale()));
      }
      case 8:
        return m_.Reshape(m_.Reshape(x, {static_cast<int32_t>(m_.tensor(x).elements())}),
                          m_.Like(x).shape);
      default:
        return m_.Add(Op::kHardSwish, {x}, m_.Like(x, AnyScale()));
    }
  }

  int Head(int x) {
    const std::vector<int32_t> shape = m_.tensor(x).shape;
    if (random_.OneIn(3)) return Conv(x, random_.Int(2, 6));
    const int flat = random_.OneIn(2) ? m_.Reshape(x, {shape[0], shape[1] * shape[2] * shape[3]})
                                      : m_.Add(Op::kMean, {x, m_.Ints({1, 2})},
                                               m_.Reshaped(x, {shape[0], shape[3]}));
    const int hidden =
        Prune(m_.FullyConnected(flat, {.filters = 11, .per_channel = random_.OneIn(2)}), flat);
    return m_.FullyConnected(hidden, {.filters = 6, .bias = random_.OneIn(2)});
  }

  ModelBuilder& m_;
  Random& random_;
  std::vector<int> images_;
};

}  // namespace

void ZeroFilter(ModelBuilder& m, int output, int filter) {
  const GraphOperator& layer = m.Producer(output);
  GraphTensor& weights = m.tensor(layer.inputs[1]);
  const int filters = m.tensor(output).shape.back();
  const int64_t depth = weights.elements() / filters;
  ZeroWeights(weights, [&](int i) {
    return (layer.code == Op::kDepthwiseConv2d ? i % filters : i / depth) == filter;
  });
}

void ZeroInputChannel(ModelBuilder& m, int output, int channel) {
  GraphTensor& weights = m.tensor(m.Producer(output).inputs[1]);
  ZeroWeights(weights, [&](int i) { return i % weights.shape.back() == channel; });
}

void SetBias(ModelBuilder& m, int output, int filter, int32_t value) {
  GraphTensor& bias = m.tensor(m.Producer(output).inputs[2]);
  std::vector<int32_t> values = bias.data.As<int32_t>();
  values[filter] = value;
  bias.data = Blob::Of(values);
}

void AddRandomNetwork(ModelBuilder& m, int layers) { NetworkMaker(m).Make(layers); }

}  // namespace sprat
