#include "bench/cost_tables/random_layers.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "sprat/model/extensions.h"
#include "tests/support/tuned_layers.h"

namespace sprat {
namespace {

constexpr int kMostWeights = 12000;
constexpr int kMostElements = 6000;

class LayerMaker {
 public:
  explicit LayerMaker(uint32_t seed) : m_(seed), random_(m_.random()) {}

  Graph For(const KernelDescriptor& kernel) {
    LayerRecipe recipe = {
        kernel.operators[random_.OneIn(4)
                             ? random_.Int(0, static_cast<int>(kernel.operators.size()) - 1)
                             : 0],
        kernel.types};
    // The tiled kernels take ten times as long, or a hundred without a floating-point unit.
    const bool fast =
        kernel.prepare_source.empty() && kernel.types.activations != DataType::kFloat32;
    most_macs_ = fast ? 400000 : kernel.prepare_source.empty() ? 100000 : 30000;
    const bool one_pixel = kernel.name.starts_with("Dense");
    if (one_pixel) recipe.op = Op::kFullyConnected;
    switch (recipe.op) {
      case Op::kConv2d:
      case Op::kTransposeConv:
        SizeConvolution(kernel.traits.tile, recipe);
        break;
      case Op::kDepthwiseConv2d:
        SizeDepthwise(recipe);
        break;
      case Op::kAveragePool2d:
      case Op::kMaxPool2d:
        SizePool(recipe);
        break;
      case Op::kFullyConnected:
      case Op::kBatchMatmul:
      case Op::kUnidirectionalSequenceLstm:
      case Op::kSvdf:
        SizeMatrix(one_pixel, recipe);
        break;
      default:
        SizeElementwise(recipe);
    }
    m_.Output(AddLayerOf(m_, recipe));
    return m_.graph();
  }

  Graph Plain() {
    constexpr LayerTypes kTypes[] = {types::kInt8,  types::kInt8,      types::kFloat,
                                     types::kFloat, types::kInt16By16, types::kUint8};
    LayerRecipe recipe = {
        random_.Pick({Op::kAdd, Op::kSub, Op::kMul, Op::kSquaredDifference, Op::kMean, Op::kMean,
                      Op::kSum, Op::kReduceMax, Op::kSoftmax, Op::kSoftmax, Op::kQuantize}),
        kTypes[random_.Int(0, 5)]};
    type_ = recipe.types.activations;
    SizeElementwise(recipe);
    const Dims dims = {1, recipe.height, recipe.width, recipe.depth};
    const int kind = random_.Int(0, 4);
    m_.Output(kind < 2    ? AddLayerOf(m_, recipe)
              : kind == 2 ? Unary(Input(dims))
                          : Movement(Input(dims)));
    return m_.graph();
  }

  Graph Cell(bool is_lstm) {
    const GraphTensor cells = {DataType::kFloat32, {1, Channels(128)}};
    std::vector<int32_t> inputs(is_lstm ? int{extensions::kLstmCellInputs}
                                        : int{extensions::kGruCellInputs});
    for (int32_t& input : inputs) input = m_.Input(cells);
    std::vector<int32_t> outputs = {m_.AddTensor(cells)};
    if (is_lstm) outputs.push_back(m_.AddTensor(cells));
    m_.AddOperator(Op::kCustom, inputs, outputs).custom_name =
        is_lstm ? extensions::kLstmCell : extensions::kGruCell;
    m_.Output(outputs[0]);
    return m_.graph();
  }

  Graph Chain() {
    int x = Input({1, random_.Int(16, 40), random_.Int(4, 24), random_.Pick({1, 3, 4})});
    for (int blocks = random_.Int(1, 3); blocks > 0; --blocks) {
      x = m_.Conv(x, {.filters = random_.Pick({16, 24, 32, 64})});
      if (random_.OneIn(2)) {
        const int side = m_.Depthwise(x, {.height = random_.Pick({3, 5}), .width = 3});
        x = m_.Add(Op::kAdd, {x, side}, m_.Like(x));
      }
      x = m_.Depthwise(x, {.height = 3, .width = 3, .stride = random_.Int(1, 2)});
      x = m_.Conv(x, {.filters = random_.Pick({4, 8})});
    }
    m_.Output(x);
    return m_.graph();
  }

 private:
  using Dims = std::vector<int32_t>;

  // Evenly spread over the orders of magnitude.
  int Size(int low, int high) {
    high = std::max(high, low);
    const float logarithm =
        random_.Real(std::log(static_cast<float>(low)), std::log(static_cast<float>(high) + 1));
    return std::clamp(static_cast<int>(std::exp(logarithm)), low, high);
  }

  // Designers favour multiples of 8, and pruning leaves any number.
  int Channels(int most) {
    return random_.OneIn(4) || most < 8 ? Size(1, most) : 8 * Size(1, most / 8);
  }

  void PickFilter(bool pointwise_too, LayerSpec& spec) {
    std::pair taps(random_.Int(1, 11), random_.Int(2, 7));
    if (random_.OneIn(2)) taps.first = taps.second = random_.Pick({5, 5, 7, 7, 9, 4, 2});
    if (random_.OneIn(2)) taps = {Size(2, 25), 1};
    if (random_.OneIn(8)) std::swap(taps.first, taps.second);
    if (random_.OneIn(2)) taps = {3, 3};
    if (pointwise_too && random_.OneIn(2)) taps = {1, 1};
    std::tie(spec.height, spec.width) = taps;
    spec.stride = random_.Pick({1, 1, 1, 2, 2});
    if (spec.height * spec.width == 1 && !random_.OneIn(4)) spec.stride = 1;
    spec.padding = random_.OneIn(spec.width == 1 ? 2 : 4) ? "VALID" : "SAME";
    if (spec.stride == 1 && spec.height * spec.width > 1 && random_.OneIn(15)) spec.dilation = 2;
  }

  // Bands of a stream have one or two rows, so those are common.
  void PickImage(int most_pixels, LayerRecipe& recipe) {
    most_pixels = std::max(most_pixels, 1);
    const int pixels = random_.OneIn(2) ? random_.Int(1, most_pixels) : Size(1, most_pixels);
    const bool column = recipe.spec.width == 1 && (recipe.spec.height > 1 || random_.OneIn(4));
    recipe.width = column ? 1 : Size(1, std::min(pixels, 64));
    if (!column && random_.OneIn(3)) recipe.width = std::min(pixels, 64);
    recipe.height = std::clamp(pixels / recipe.width, 1, 64);
  }

  void SizeConvolution(const Tile& tile, LayerRecipe& recipe) {
    LayerSpec& spec = recipe.spec;
    PickFilter(recipe.op == Op::kConv2d, spec);
    const int taps = spec.height * spec.width;
    recipe.depth =
        taps > 1 && random_.OneIn(3) ? random_.Pick({1, 3}) : Channels(std::min(384, 1200 / taps));
    if (tile.depth > 16 && random_.OneIn(2)) {
      recipe.depth = std::max((tile.depth - random_.Pick({0, 0, 8})) / taps, 1);
    }
    // Decoders double the size.
    if (recipe.op == Op::kTransposeConv && !random_.OneIn(3)) spec.stride = 2;
    spec.filters =
        Channels(std::min(256, std::min(kMostWeights, most_macs_ / 4) / (taps * recipe.depth)));
    PickImage(std::min(most_macs_ / (taps * recipe.depth * spec.filters),
                       2 * kMostElements / std::max(spec.filters, recipe.depth) / spec.stride),
              recipe);
  }

  void SizeDepthwise(LayerRecipe& recipe) {
    LayerSpec& spec = recipe.spec;
    PickFilter(false, spec);
    const int taps = spec.height * spec.width;
    recipe.depth = Channels(std::min(256, 2400 / taps));
    spec.filters = recipe.depth < 8 && random_.OneIn(3) ? Size(2, 8) : 1;
    const int channels = recipe.depth * spec.filters;
    PickImage(std::min(most_macs_ / 2 / (taps * channels), 2 * kMostElements / channels), recipe);
    if (spec.width > 1) recipe.width = std::max(recipe.width, 2);
    // The last blocks of an image network have windows about as large as their images.
    if (spec.height == spec.width && spec.width > 3 && random_.OneIn(2)) {
      spec.padding = "SAME";
      recipe.height = recipe.width = Size(3, 8);
    }
  }

  void SizePool(LayerRecipe& recipe) {
    const bool global = random_.OneIn(2);
    const int size = random_.Int(2, 3);
    recipe.spec = {.height = global ? Size(2, 24) : size,
                   .width = global ? Size(1, 8) : random_.Pick({size, size, 1}),
                   .stride = 2,
                   .padding = global || random_.OneIn(2) ? "VALID" : "SAME"};
    recipe.depth = Channels(global ? 256 : 64);
    PickImage(global ? 1 : kMostElements / 4 / recipe.depth, recipe);
  }

  void SizeMatrix(bool one_pixel, LayerRecipe& recipe) {
    const bool is_lstm = recipe.op == Op::kUnidirectionalSequenceLstm;
    recipe.depth = Channels(recipe.op == Op::kBatchMatmul || is_lstm ? 96 : 1024);
    recipe.spec.filters = Channels(is_lstm ? 48 : std::min(512, kMostWeights / recipe.depth));
    recipe.spec.per_channel = random_.OneIn(2);
    const int macs =
        recipe.spec.filters * (is_lstm ? 2 * (recipe.depth + recipe.spec.filters) : recipe.depth);
    recipe.height = one_pixel ? 1 : Size(1, std::min(most_macs_ / macs, 48));
    if (recipe.op == Op::kBatchMatmul) {
      recipe.width = Size(1, std::min(most_macs_ / macs / recipe.height, 4));
    }
  }

  void SizeElementwise(LayerRecipe& recipe) {
    recipe.depth = Channels(128);
    recipe.height = Size(1, 12);
    recipe.width = Size(1, std::min(kMostElements / 3 / (recipe.depth * recipe.height), 16));
  }

  GraphQuantization AnyQuantization() {
    if (type_ == DataType::kFloat32) return {};
    if (type_ == DataType::kInt16) return Quantized(random_.Real(1e-4F, 3e-4F));
    return Quantized(random_.Real(0.02F, 0.1F),
                     RangeOf(type_).min + (random_.OneIn(2) ? 0 : random_.Int(70, 190)));
  }

  int Input(Dims shape) { return m_.Input({type_, std::move(shape), AnyQuantization()}); }

  int Unary(int x) {
    using enum Op;
    const Op op =
        random_.Pick({kLogistic, kLogistic, kTanh, kTanh, kHardSwish, kRelu, kLeakyRelu, kGelu,
                      kRsqrt, kSqrt, kExp, kAbs, kDequantize, kPrelu, kDiv, kMaximum});
    if (op == kDequantize) return m_.Add(op, {x}, {DataType::kFloat32, m_.tensor(x).shape});
    if (op == kMaximum || op == kDiv) return m_.Add(op, {x, m_.Input(m_.Like(x))}, m_.Like(x));
    if (op == kPrelu) {
      return m_.Add(op, {x, m_.RandomConstant(m_.Reshaped(x, {m_.tensor(x).shape[3]}))},
                    m_.Like(x));
    }
    GraphQuantization result = AnyQuantization();
    if (type_ != DataType::kFloat32 && op == kLogistic) {
      result = Quantized(0x1p-8F, RangeOf(type_).min);
    }
    if (type_ != DataType::kFloat32 && op == kTanh) {
      result = Quantized(0x1p-7F, RangeOf(type_).min + 128);
    }
    if (type_ == DataType::kInt16 && (op == kLogistic || op == kTanh)) result = Quantized(0x1p-15F);
    return m_.Add(op, {x}, m_.Like(x, result));
  }

  int Movement(int x) {
    const Dims dims = m_.tensor(x).shape;
    switch (random_.Int(0, 7)) {
      case 0:
        return m_.Pad(
            x, {0, 0, random_.Int(0, 2), 1, random_.Int(0, 2), 1, 0, random_.OneIn(4) ? 3 : 0});
      case 1:
        return m_.Concatenate({x, m_.Input(m_.Like(x))}, random_.Pick({1, 2, 3, 3}));
      case 2:
        return Exchange(x);
      case 3:
      case 4: {
        const Dims order =
            random_.Pick<Dims>({{0, 3, 1, 2}, {0, 2, 3, 1}, {0, 2, 1, 3}, {0, 1, 3, 2}});
        return m_.Add(Op::kTranspose, {x, m_.Ints(order)},
                      m_.Reshaped(x, {1, dims[order[1]], dims[order[2]], dims[order[3]]}));
      }
      case 5:
        return m_.Add(random_.Pick({Op::kResizeBilinear, Op::kResizeNearestNeighbor}),
                      {x, m_.Ints({2 * dims[1], 2 * dims[2]})},
                      m_.Reshaped(x, {1, 2 * dims[1], 2 * dims[2], dims[3]}),
                      {{"half_pixel_centers", 1}});
      default:
        return random_.OneIn(2) ? m_.Slice(x, 2, dims[2] / 2, dims[2])
                                : m_.Slice(x, 3, 0, (dims[3] + 1) / 2);
    }
  }

  // Stores its input, and gives the one before.
  int Exchange(int x) {
    const int handle = m_.VariableHandle("state" + std::to_string(random_.Int(0, 1 << 30)));
    const int previous = m_.ReadVariable(handle, m_.Like(x));
    m_.AssignVariable(handle, x);
    return previous;
  }

  ModelBuilder m_;
  Random& random_;
  DataType type_ = DataType::kInt8;
  int most_macs_ = 0;
};

}  // namespace

Graph RandomLayerFor(const KernelDescriptor& kernel, uint32_t seed) {
  return LayerMaker(seed).For(kernel);
}
Graph RandomPlainLayer(uint32_t seed) { return LayerMaker(seed).Plain(); }
Graph RandomCell(uint32_t seed) { return LayerMaker(seed).Cell(seed % 2 == 0); }
Graph RandomChain(uint32_t seed) { return LayerMaker(seed).Chain(); }

}  // namespace sprat
