// AVERAGE_POOL_2D, MAX_POOL_2D and L2_POOL_2D on their reference kernels.
#include "sprat/ops/layers/pool.h"

#include "sprat/kernels/reference/pool.h"
#include "sprat/ops/pool_layer.h"
#include "sprat/ops/window_geometry.h"

namespace sprat {
namespace {

template <typename Range>
SPRAT_COLD bool AddPool(OpContext& op, const PoolLayer& layer, Kernel kernel, Range range) {
  auto* params = op.AddStep<PoolParamsOf<decltype(range.min)>>(kernel);
  if (params == nullptr) return false;
  params->min = range.min;
  params->max = range.max;
  const auto bytes = static_cast<int32_t>(ElementBytes(layer.input.type));
  BindWindow(op, layer.window, layer.input, layer.output, PixelLead(layer.window, 1, bytes, bytes),
             &params->window);
  return true;
}

}  // namespace

SPRAT_COLD bool AddFloatPool(OpContext& op, Kernel kernel) {
  PoolLayer layer;
  return AnalyzePool(op, DataType::kFloat32, &layer) &&
         AddPool(op, layer, kernel, RealRange(layer.activation));
}

SPRAT_COLD bool AddQuantizedPool(OpContext& op, DataType type, Kernel kernel) {
  PoolLayer layer;
  if (!AnalyzePool(op, type, &layer)) return false;
  const IntRange range = QuantizedRange(layer.activation, layer.output);
  if (!AddPool(op, layer, kernel, range)) return false;
  op.Note("activation_min", range.min);
  op.Note("activation_max", range.max);
  return true;
}

SPRAT_COLD bool PrepareAveragePool2dFloat(OpContext& op) {
  return AddFloatPool(op, SPRAT_KERNEL(AveragePoolFloat));
}

SPRAT_COLD bool PrepareAveragePool2dInt8(OpContext& op) {
  return AddQuantizedPool(op, DataType::kInt8, SPRAT_KERNEL(AveragePoolInt8));
}

SPRAT_COLD bool PrepareAveragePool2dUint8(OpContext& op) {
  return AddQuantizedPool(op, DataType::kUint8, SPRAT_KERNEL(AveragePoolUint8));
}

SPRAT_COLD bool PrepareAveragePool2dInt16(OpContext& op) {
  return AddQuantizedPool(op, DataType::kInt16, SPRAT_KERNEL(AveragePoolInt16));
}

SPRAT_COLD bool PrepareMaxPool2dFloat(OpContext& op) {
  return AddFloatPool(op, SPRAT_KERNEL(MaxPoolFloat));
}

SPRAT_COLD bool PrepareMaxPool2dInt8(OpContext& op) {
  return AddQuantizedPool(op, DataType::kInt8, SPRAT_KERNEL(MaxPoolInt8));
}

SPRAT_COLD bool PrepareMaxPool2dUint8(OpContext& op) {
  return AddQuantizedPool(op, DataType::kUint8, SPRAT_KERNEL(MaxPoolUint8));
}

SPRAT_COLD bool PrepareMaxPool2dInt16(OpContext& op) {
  return AddQuantizedPool(op, DataType::kInt16, SPRAT_KERNEL(MaxPoolInt16));
}

SPRAT_COLD bool PrepareL2Pool2dFloat(OpContext& op) {
  return AddFloatPool(op, SPRAT_KERNEL(L2PoolFloat));
}

}  // namespace sprat
