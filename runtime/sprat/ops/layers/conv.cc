// CONV_2D, DEPTHWISE_CONV_2D and FULLY_CONNECTED on the reference kernels.
#include "sprat/kernels/reference/conv.h"

#include "sprat/ops/conv_layer.h"
#include "sprat/ops/window_geometry.h"

namespace sprat {
namespace {

SPRAT_COLD void BindGeometry(OpContext& op, const ConvLayer& layer, ConvGeometry* geometry) {
  const auto element = static_cast<int32_t>(ElementBytes(layer.input.type));
  const int32_t lead = PixelLead(layer.window, 1, element, element);
  BindWindow(op, layer.window, layer.input, layer.output, lead, &geometry->window);
  op.Read(layer.filter, &geometry->filter);
  op.Read(layer.bias, &geometry->bias);
  geometry->groups = layer.groups;
  geometry->channel_stride = layer.depthwise ? 1 : layer.depth();
  geometry->weight_stride = layer.depthwise ? layer.window.output_c : 1;
  NoteConv(op, layer);
}

SPRAT_COLD bool PrepareFloat(OpContext& op) {
  ConvLayer layer;
  if (!AnalyzeConv(op, DataType::kFloat32, DataType::kFloat32, &layer)) return false;
  auto* p = op.AddStep<ConvFloatParams>(SPRAT_KERNEL(ConvFloat));
  if (p == nullptr) return false;
  BindGeometry(op, layer, &p->geometry);
  const FloatRange range = RealRange(layer.activation);
  p->min = range.min;
  p->max = range.max;
  return true;
}

SPRAT_COLD bool AddQuantizedStep(OpContext& op, const ConvLayer& layer, Kernel kernel) {
  auto* p = op.AddStep<ConvQuantizedParams>(kernel);
  if (p == nullptr) return false;
  BindGeometry(op, layer, &p->geometry);
  const IntRange range = QuantizedRange(layer.activation, layer.output);
  p->input_zero_point = layer.input.zero_point();
  p->filter_zero_point = FilterZeroPoint(layer);
  p->output_zero_point = layer.output.zero_point();
  p->min = range.min;
  p->max = range.max;

  const uint32_t count = layer.filter.quantization.scales.size();
  p->multiplier_stride = count > 1 ? 1 : 0;
  auto* multipliers = op.AddTable<Multiplier>(count, &p->multipliers);
  if (multipliers == nullptr) return false;
  for (uint32_t i = 0; i < count; ++i) {
    multipliers[i] = ChannelMultiplier(layer, static_cast<int32_t>(i));
  }
  return true;
}

SPRAT_COLD bool PrepareInt8(OpContext& op) {
  ConvLayer layer;
  return AnalyzeConv(op, DataType::kInt8, DataType::kInt8, &layer) &&
         AddQuantizedStep(op, layer, SPRAT_KERNEL(ConvInt8));
}

}  // namespace

SPRAT_COLD bool PrepareConv2dFloat(OpContext& op) { return PrepareFloat(op); }
SPRAT_COLD bool PrepareConv2dInt8(OpContext& op) { return PrepareInt8(op); }
SPRAT_COLD bool PrepareDepthwiseConv2dFloat(OpContext& op) { return PrepareFloat(op); }
SPRAT_COLD bool PrepareDepthwiseConv2dInt8(OpContext& op) { return PrepareInt8(op); }
SPRAT_COLD bool PrepareFullyConnectedFloat(OpContext& op) { return PrepareFloat(op); }
SPRAT_COLD bool PrepareFullyConnectedInt8(OpContext& op) { return PrepareInt8(op); }

}  // namespace sprat
