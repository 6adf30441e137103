// The quantized functions that are defined by their real values: dequantize, apply, quantize. The
// values come from double-precision series, since a float's last bit can decide an entry.
#include "sprat/kernels/reference/interpolated.h"
#include "sprat/kernels/reference/unary16.h"
#include "sprat/math/precise.h"
#include "sprat/math/rounding.h"
#include "sprat/math/trigonometry.h"
#include "sprat/ops/elementwise/scaling.h"
#include "sprat/ops/elementwise/unary_layer.h"

namespace sprat {
namespace {

using RealFunction = float (*)(float);

constexpr int kApproximateField = 0;

float Narrow(double x) { return x > kLargestFloat ? kInfinity : static_cast<float>(x); }

float TableExp(float x) { return Narrow(PreciseExp(x)); }
float TableElu(float x) { return x < 0 ? TableExp(x) - 1 : x; }
float TableLogistic(float x) { return 1 / (1 + TableExp(-x)); }
float TableTanh(float x) { return Narrow(1 - 2 / (1 + PreciseExp(2.0 * x))); }
float TableSquare(float x) { return x * x; }
float TableHardSwish(float x) { return x * Clamp(x + 3, 0.0F, 6.0F) / 6; }

// What has no logarithm takes the lowest output.
float TableLog(float x) { return x > 0 ? Narrow(PreciseLog(Min(x, kLargestFloat))) : -kInfinity; }

float TableGelu(float x) { return 0.5F * x * Narrow(1 - PreciseErf(x * -0.707106781F)); }

float TableGeluByTanh(float x) {
  return 0.5F * x * (1 + TableTanh(0.797884561F * (x + Product(0.044715F * x * x, x))));
}

SPRAT_COLD RealFunction GeluOf(const OpContext& op) {
  return op.options().GetBool(kApproximateField) ? TableGeluByTanh : TableGelu;
}

SPRAT_COLD int32_t QuantizedValue(const UnaryLayer& layer, RealFunction function, int32_t x) {
  const float real =
      function(layer.input.scale() * static_cast<float>(x - layer.input.zero_point()));
  const int32_t steps = RoundToInt(real * (1 / layer.output.scale()));
  return Clamp<int32_t>(steps, INT16_MIN, INT16_MAX) + layer.output.zero_point();
}

SPRAT_COLD bool PrepareBytes(OpContext& op, RealFunction function, TypeSet types = kByteTypes) {
  UnaryLayer layer;
  return AnalyzeQuantizedUnary(op, types, &layer) &&
         AddLookupStep(op, layer, [&](int32_t x) { return QuantizedValue(layer, function, x); });
}

SPRAT_COLD bool PrepareWords(OpContext& op, RealFunction function) {
  UnaryLayer layer;
  if (!AnalyzeQuantizedUnary(op, DataType::kInt16, &layer) || !ExpectSymmetric(op, layer.input) ||
      !ExpectSymmetric(op, layer.output)) {
    return false;
  }
  auto* params = AddUnaryStep<Lookup16Params>(op, SPRAT_KERNEL(Lookup16), layer);
  auto* table = params != nullptr ? op.AddTable<InterpolatedTable>(1, &params->table) : nullptr;
  if (table == nullptr) return false;
  const float lowest = Product<float>(layer.output.scale(), INT16_MIN);
  const auto finite = [=](float x) {
    const float real = function(x);
    return real == -kInfinity ? lowest : real;
  };
  table->Fill(finite, Product<float>(layer.input.scale(), INT16_MIN),
              Product<float>(layer.input.scale(), INT16_MAX),
              65536 / (Product<float>(layer.output.scale(), INT16_MAX) - lowest));
  return true;
}

}  // namespace

SPRAT_COLD bool PrepareCeilBytes(OpContext& op) { return PrepareBytes(op, Ceil); }
SPRAT_COLD bool PrepareCosBytes(OpContext& op) { return PrepareBytes(op, Cos); }
SPRAT_COLD bool PrepareEluBytes(OpContext& op) { return PrepareBytes(op, TableElu); }
SPRAT_COLD bool PrepareExpBytes(OpContext& op) { return PrepareBytes(op, TableExp); }
SPRAT_COLD bool PrepareFloorBytes(OpContext& op) { return PrepareBytes(op, Floor); }
SPRAT_COLD bool PrepareGeluBytes(OpContext& op) { return PrepareBytes(op, GeluOf(op)); }
SPRAT_COLD bool PrepareLogBytes(OpContext& op) { return PrepareBytes(op, TableLog); }
SPRAT_COLD bool PrepareRoundBytes(OpContext& op) { return PrepareBytes(op, RoundToEven); }
SPRAT_COLD bool PrepareSinBytes(OpContext& op) { return PrepareBytes(op, Sin); }
SPRAT_COLD bool PrepareSquareBytes(OpContext& op) { return PrepareBytes(op, TableSquare); }

SPRAT_COLD bool PrepareLogisticUint8(OpContext& op) {
  return PrepareBytes(op, TableLogistic, DataType::kUint8);
}

SPRAT_COLD bool PrepareTanhUint8(OpContext& op) {
  return PrepareBytes(op, TableTanh, DataType::kUint8);
}

SPRAT_COLD bool PrepareEluInt16(OpContext& op) { return PrepareWords(op, TableElu); }
SPRAT_COLD bool PrepareExpInt16(OpContext& op) { return PrepareWords(op, TableExp); }
SPRAT_COLD bool PrepareGeluInt16(OpContext& op) { return PrepareWords(op, GeluOf(op)); }
SPRAT_COLD bool PrepareHardSwishInt16(OpContext& op) { return PrepareWords(op, TableHardSwish); }
SPRAT_COLD bool PrepareLogInt16(OpContext& op) { return PrepareWords(op, TableLog); }

}  // namespace sprat
