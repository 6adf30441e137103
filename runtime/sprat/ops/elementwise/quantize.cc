// QUANTIZE and DEQUANTIZE. Dequantizing float16 is in cast.cc.
#include "sprat/kernels/reference/quantize.h"

#include "sprat/math/rounding.h"
#include "sprat/ops/elementwise/quantize.h"
#include "sprat/ops/elementwise/scaling.h"
#include "sprat/ops/elementwise/unary_layer.h"

namespace sprat {
namespace {

constexpr TypeSet kRequantizedTypes = kQuantizedTypes | DataType::kInt32;

SPRAT_COLD bool PrepareToFloat(OpContext& op, DataType type, Kernel kernel) {
  UnaryLayer layer;
  if (!AnalyzeConversion(op, type, DataType::kFloat32, &layer)) return false;
  if (layer.input.quantization.per_channel()) return op.Decline();
  if (!op.ExpectQuantized(layer.input)) return false;
  auto* params = AddUnaryStep<DequantizeParams>(op, kernel, layer);
  if (params == nullptr) return false;
  params->scale = layer.input.scale();
  params->zero_point = layer.input.zero_point();
  return true;
}

SPRAT_COLD bool AnalyzeRequantize(OpContext& op, TypeSet types, UnaryLayer* layer) {
  return AnalyzeConversion(op, types, types, layer) && op.ExpectQuantized(layer->input) &&
         op.ExpectQuantized(layer->output);
}

SPRAT_COLD bool ChangesNothing(const UnaryLayer& layer) {
  return layer.input.type == layer.output.type && SharesQuantization(layer.input, layer.output);
}

SPRAT_COLD ResultStage RequantizeStage(OpContext& op, const UnaryLayer& layer) {
  return MakeResultStage(op, QuantizeMultiplier(double{layer.input.scale()} / layer.output.scale()),
                         layer.output);
}

// `quantized` is the layer's input or its output.
SPRAT_COLD bool AddChannelsStep(OpContext& op, Kernel kernel, const UnaryLayer& layer,
                                const Tensor& quantized) {
  const Quantization& quantization = quantized.quantization;
  const Shape shape =
      quantization.per_channel() ? quantized.shape : Shape{2, {1, quantized.elements()}};
  const int32_t axis = quantization.per_channel() ? quantization.axis : 0;
  if (axis < 0 || axis >= shape.rank) {
    return op.Invalid(quantized, SPRAT_TEXT("its scales run along axis {}, but its rank is {}"),
                      axis, shape.rank);
  }
  if (!ExpectQuantizedWeights(op, quantized, axis)) return false;
  auto* params = op.AddStep<ChannelsParams>(kernel);
  if (params == nullptr) return false;
  if (quantized.type == DataType::kInt4) {
    // A row may end inside a byte, so it cannot run in bands.
    op.Read(layer.input, &params->unary.input);
    op.Write(layer.output, &params->unary.output);
  } else {
    BindUnary(op, layer, &params->unary.input, &params->unary.output, &params->unary.count);
  }
  params->unary.count = shape.Product(0, axis);
  params->channels = shape[axis];
  params->inner = shape.Product(axis + 1, shape.rank);
  params->type = quantized.type;
  auto* table = op.AddTable<ChannelQuantization>(shape[axis], &params->table);
  if (table == nullptr) return false;
  for (int32_t i = 0; i < shape[axis]; ++i) {
    table[i] = {quantization.scale(i), quantization.zero_point(i)};
  }
  return true;
}

}  // namespace

SPRAT_COLD bool AddQuantizeStep(OpContext& op, TypeSet types, Kernel kernel) {
  UnaryLayer layer;
  if (!AnalyzeConversion(op, DataType::kFloat32, types, &layer) ||
      !op.ExpectQuantized(layer.output)) {
    return false;
  }
  auto* params = AddUnaryStep<QuantizeParams>(op, kernel, layer);
  if (params == nullptr) return false;
  const IntRange range = RangeOf(layer.output.type);
  params->scale = layer.output.scale();
  params->zero_point = layer.output.zero_point();
  params->min = static_cast<float>(range.min - params->zero_point);
  params->max = static_cast<float>(range.max - params->zero_point);
  return true;
}

SPRAT_COLD bool PrepareQuantizeInt8(OpContext& op) {
  return AddQuantizeStep(op, kByteTypes, SPRAT_KERNEL(Quantize8));
}

SPRAT_COLD bool PrepareQuantizeInt16(OpContext& op) {
  return AddQuantizeStep(op, DataType::kInt16, SPRAT_KERNEL(Quantize16));
}

SPRAT_COLD bool PrepareRequantizeInt8(OpContext& op) {
  UnaryLayer layer;
  if (!AnalyzeRequantize(op, kByteTypes, &layer)) return false;
  if (ChangesNothing(layer)) return op.Alias(layer.output, layer.input);
  ResultStage stage = RequantizeStage(op, layer);
  // Beyond this every step of the input saturates, and the shift would overflow.
  stage.multiplier.shift = Min<int32_t>(stage.multiplier.shift, 16);
  const int32_t zero_point = layer.input.zero_point();
  return AddLookupStep(op, layer, [&](int32_t x) { return stage.Apply(x - zero_point); });
}

SPRAT_COLD bool PrepareRequantize(OpContext& op) {
  UnaryLayer layer;
  if (!AnalyzeRequantize(op, kRequantizedTypes, &layer)) return false;
  if (ChangesNothing(layer)) return op.Alias(layer.output, layer.input);
  auto* params = AddUnaryStep<RequantizeParams>(op, SPRAT_KERNEL(Requantize), layer);
  if (params == nullptr) return false;
  params->input_zero_point = layer.input.zero_point();
  params->output = RequantizeStage(op, layer);
  params->input_type = layer.input.type;
  params->output_type = layer.output.type;
  return true;
}

SPRAT_COLD bool PrepareDequantizeInt8(OpContext& op) {
  return PrepareToFloat(op, DataType::kInt8, SPRAT_KERNEL(DequantizeInt8));
}

SPRAT_COLD bool PrepareDequantizeUint8(OpContext& op) {
  return PrepareToFloat(op, DataType::kUint8, SPRAT_KERNEL(DequantizeUint8));
}

SPRAT_COLD bool PrepareDequantizeInt16(OpContext& op) {
  return PrepareToFloat(op, DataType::kInt16, SPRAT_KERNEL(DequantizeInt16));
}

SPRAT_COLD bool PrepareQuantizeChannels(OpContext& op) {
  UnaryLayer layer;
  if (!AnalyzeConversion(op, DataType::kFloat32, kQuantizedTypes, &layer)) return false;
  if (!layer.output.quantization.per_channel()) return op.Decline();
  return AddChannelsStep(op, SPRAT_KERNEL(QuantizeChannels), layer, layer.output);
}

SPRAT_COLD bool PrepareDequantizeChannels(OpContext& op) {
  UnaryLayer layer;
  if (!AnalyzeConversion(op, kQuantizedTypes, DataType::kFloat32, &layer)) return false;
  if (!layer.input.quantization.per_channel()) return op.Decline();
  return AddChannelsStep(op, SPRAT_KERNEL(DequantizeChannels), layer, layer.input);
}

SPRAT_COLD bool PrepareDequantizeInt4(OpContext& op) {
  UnaryLayer layer;
  return AnalyzeConversion(op, DataType::kInt4, DataType::kFloat32, &layer) &&
         AddChannelsStep(op, SPRAT_KERNEL(DequantizeChannels), layer, layer.input);
}

}  // namespace sprat
