#include "sprat/backends/portable/ops/blocked.h"

#include "sprat/backends/portable/kernels/blocked.h"
#include "sprat/load/loader.h"
#include "sprat/ops/conv_layer.h"
#include "sprat/ops/window_geometry.h"

namespace sprat::blocked {
namespace {

// A place's products in the kernel's order. They come in runs, each padded to whole turns. Unless
// the kernel is depthwise, a run is contiguous in the image, and the filter is as wide as the
// windows of all the place's pixels together.
class Products {
 public:
  Products(const ConvLayer& layer, bool depthwise, int32_t image_w, int32_t place_pixels)
      : layer_(layer),
        w_(layer.window),
        depthwise_(depthwise),
        image_w_(image_w),
        tap_depth_(depthwise ? 1 : w_.input_c),
        width_(w_.filter_w + (depthwise ? 0 : (place_pixels - 1) * w_.stride_w)),
        depth_(w_.filter_h * width_ * tap_depth_) {
    per_turn_ = layer.input.type == DataType::kFloat32 ? 1 : depthwise ? 2 : kQuad;
    run_ = w_.input_c * (w_.dilation_w == 1 ? width_ : 1);
    const bool rows_adjoin = w_.dilation_w == 1 && w_.dilation_h == 1 && width_ == image_w;
    if (depthwise || rows_adjoin) run_ = depth_;
    padded_run_ = RoundUp(run_, per_turn_);
  }

  int32_t turns() const { return depth_ / run_ * (padded_run_ / per_turn_); }

  // Where weight `index` goes among a block's, for one of a place's outputs.
  int32_t Position(int32_t index, int32_t output) const {
    const int32_t row = w_.filter_w * tap_depth_;
    const int32_t shift = depthwise_ ? 0 : output / w_.output_c * w_.stride_w * tap_depth_;
    index = index / row * width_ * tap_depth_ + index % row + shift;
    const int32_t product = index / run_ * padded_run_ + index % run_;
    return (product / per_turn_ * kBlock + output % kBlock) * per_turn_ + product % per_turn_;
  }

  int32_t FilterIndex(int32_t index, int32_t channel) const {
    return layer_.depthwise ? index * w_.output_c + channel : channel * layer_.depth() + index;
  }

  // The padding has weights of 0, so it may read anything.
  bool AddOffsets(OpContext& op, Ref* ref) const {
    const int32_t step = depthwise_ ? 1 : per_turn_;
    const int32_t count = turns() * per_turn_ / step;
    auto* offsets = op.AddTable<int32_t>(count, ref);
    if (offsets == nullptr) return false;
    for (int32_t i = 0; i < count; ++i) {
      const int32_t index = i * step / padded_run_ * run_ + Min(i * step % padded_run_, run_ - 1);
      const int32_t tap = index / tap_depth_;
      const int32_t pixel = tap / width_ * w_.dilation_h * image_w_ + tap % width_ * w_.dilation_w;
      offsets[i] = pixel * (depthwise_ ? w_.output_c : w_.input_c) + index % tap_depth_;
    }
    return true;
  }

 private:
  const ConvLayer& layer_;
  const Window& w_;
  bool depthwise_;
  int32_t image_w_;
  int32_t tap_depth_;
  int32_t width_;
  int32_t depth_;
  int32_t per_turn_;
  int32_t run_;
  int32_t padded_run_;
};

// The divisor of the output's width that takes the fewest blocks for each pixel.
int32_t PlacePixelsOf(const ConvLayer& layer, bool depthwise) {
  const Window& w = layer.window;
  // A float pixel must not meet its neighbour's inputs even with weights of 0: one may be a NaN.
  const bool widens =
      layer.input.type == DataType::kInt8 && w.dilation_w == 1 && w.stride_w <= w.filter_w;
  const int32_t most = depthwise ? (w.stride_w == 1 && w.output_c < 4 * kBlock ? kBlock : 1)
                                 : (widens ? kBlock / w.output_c : 1);
  const auto blocks = [&w](int32_t pixels) {
    return DivideRoundingUp(pixels * w.output_c, kBlock);
  };
  int32_t best = 1;
  for (int32_t pixels = 2; pixels <= most; ++pixels) {
    if (w.output_w % pixels == 0 && blocks(pixels) * best < blocks(best) * pixels) best = pixels;
  }
  return best;
}

template <typename Weight>
void PackChannel(const ConvLayer& layer, const Products& products, int32_t output,
                 Int8Header* header, Weight* weights) {
  const int32_t channel = output % layer.window.output_c;
  const int32_t lane = output % kBlock;
  uint32_t total = 0;
  for (int32_t i = 0; i < layer.depth(); ++i) {
    const int8_t weight = layer.filter.At<int8_t>(products.FilterIndex(i, channel));
    weights[products.Position(i, output)] = weight;
    total += static_cast<uint32_t>(weight);
  }
  const Multiplier multiplier = ChannelMultiplier(layer, channel);
  header->bias[lane] = FoldedBias(layer, channel);
  header->unsigned_bias[lane] =
      WrappingAdd(header->bias[lane], static_cast<int32_t>(0 - 128 * total));
  header->multiplier[lane] = multiplier.value;
  header->shift[lane] = multiplier.shift;
}

float RealWeight(const ConvLayer& layer, int32_t index, int32_t channel) {
  if (layer.filter.type == DataType::kFloat32) return layer.filter.At<float>(index);
  return layer.filter.quantization.scale(static_cast<uint32_t>(channel)) *
         static_cast<float>(layer.filter.At<int8_t>(index));
}

void PackChannel(const ConvLayer& layer, const Products& products, int32_t output,
                 FloatHeader* header, float* weights) {
  const int32_t channel = output % layer.window.output_c;
  header->bias[output % kBlock] = layer.bias.present() ? layer.bias.At<float>(channel) : 0;
  for (int32_t i = 0; i < layer.depth(); ++i) {
    weights[products.Position(i, output)] =
        RealWeight(layer, products.FilterIndex(i, channel), channel);
  }
}

template <typename Header, typename Weight>
bool PackBlocks(OpContext& op, const ConvLayer& layer, const Products& products, BlockedParams* p) {
  const int32_t outputs = layer.window.output_c * p->place_pixels;
  const uint64_t block_bytes = sizeof(Header) + uint64_t{kTurnBytes} * p->turns;
  auto* blocks = op.AddTable<uint8_t>(DivideRoundingUp(outputs, kBlock) * block_bytes + kLineBytes,
                                      &p->blocks);
  if (blocks == nullptr) return false;
  // An observer may copy the table elsewhere, and must see the same bytes in every run.
  if (op.loader().observer() == nullptr) p->blocks_skip = BytesToLine(blocks);
  blocks += p->blocks_skip;
  for (int32_t output = 0; output < outputs; ++output) {
    auto* header = reinterpret_cast<Header*>(blocks + output / kBlock * block_bytes);
    PackChannel(layer, products, output, header, reinterpret_cast<Weight*>(header + 1));
  }
  return true;
}

// An infinite weight would make a NaN of the padding. Other kernels also name a bad bias or scale.
bool HasPlainRealWeights(const ConvLayer& layer) {
  const int32_t channels = layer.window.output_c;
  if (layer.bias.present() &&
      (layer.bias.type != DataType::kFloat32 || layer.bias.elements() != channels)) {
    return false;
  }
  const Quantization& quantization = layer.filter.quantization;
  if (layer.filter.type == DataType::kFloat32) {
    for (int32_t i = 0; i < layer.filter.elements(); ++i) {
      if (!__builtin_isfinite(layer.filter.At<float>(i))) return false;
    }
    return true;
  }
  const uint32_t scales = quantization.scales.size();
  for (uint32_t c = 0; c < scales; ++c) {
    const float largest = 128 * quantization.scale(c);
    if (quantization.zero_point(c) != 0 || !(largest > 0) || !__builtin_isfinite(largest)) {
      return false;
    }
  }
  return scales == 1 || (scales == static_cast<uint32_t>(channels) &&
                         quantization.axis == (layer.depthwise ? 3 : 0));
}

}  // namespace

bool Prepare(OpContext& op, const LayerTypes& types, Kernel kernel, Kind kind) {
  ConvLayer layer;
  if (!AnalyzeConv(op, types.activations, types.weights, &layer)) return false;
  const bool real = types.activations == DataType::kFloat32;
  const Window& w = layer.window;
  // A depthwise layer over one channel is an ordinary convolution, which needs no repeated image.
  const bool depthwise = layer.depthwise && (w.input_c > 1 || (real && w.output_c < kBlock));
  if (depthwise != (kind == Kind::kDepthwise) || !layer.has_constant_weights() ||
      (!layer.depthwise && layer.groups > 1) || layer.input.elements() == 0 ||
      layer.output.elements() == 0 ||
      (real ? !HasPlainRealWeights(layer) : FilterZeroPoint(layer) != 0)) {
    return op.Decline();
  }
  const int32_t repeat = depthwise ? w.output_c / w.input_c : 1;
  const int32_t image_h = Max(w.pad_top + w.input_h,
                              (w.output_h - 1) * w.stride_h + (w.filter_h - 1) * w.dilation_h + 1);
  const int32_t image_w = Max(w.pad_left + w.input_w,
                              (w.output_w - 1) * w.stride_w + (w.filter_w - 1) * w.dilation_w + 1);
  // Wide dilations would make an image that is mostly padding.
  const int64_t image_pixels = int64_t{image_h} * image_w;
  const int32_t value_bytes = real ? 4 : 2;
  if (image_pixels > Min<int64_t>(4 * int64_t{w.input_h} * w.input_w + 1024,
                                  kMaxTensorBytes / value_bytes / (w.input_c * repeat))) {
    return op.Decline();
  }

  auto* p = op.AddStep<BlockedParams>(kernel);
  if (p == nullptr) return false;
  // An image is read whole before any of its output is written.
  BindWindow(op, w, layer.input, layer.output, w.batches == 1 ? kInPlace : kNoOverlap, &p->window);
  op.AddScratch(value_bytes * (image_pixels * w.input_c * repeat + kBlock) + kLineBytes, &p->image);
  p->place_pixels = PlacePixelsOf(layer, depthwise);
  const Products products(layer, depthwise, image_w, p->place_pixels);
  p->turns = products.turns();
  p->image_w = image_w;
  p->repeat = repeat;
  if (!products.AddOffsets(op, &p->offsets)) return false;
  if (real) {
    const FloatRange range = RealRange(layer.activation);
    p->min = BitCast<int32_t>(range.min);
    p->max = BitCast<int32_t>(range.max);
    return PackBlocks<FloatHeader, float>(op, layer, products, p);
  }
  const IntRange range = QuantizedRange(layer.activation, layer.output);
  p->input_zero_point = layer.input.zero_point();
  p->output_zero_point = layer.output.zero_point();
  p->min = range.min;
  p->max = range.max;
  NoteConv(op, layer);
  return depthwise ? PackBlocks<Int8Header, int16_t>(op, layer, products, p)
                   : PackBlocks<Int8Header, int8_t>(op, layer, products, p);
}

}  // namespace sprat::blocked
