// ADD, SUB and MUL with the DSP extension.
#include "sprat/backends/dsp/ops/binary.h"

#include "sprat/backends/portable/ops/int16_sum.h"

namespace sprat {
namespace dsp {
namespace {

// Real multipliers below these have a positive shift, with room for rounding.
constexpr float kLargestSumRatio = 0x1p17F;
constexpr float kLargestProductRatio = 0.49F;

SPRAT_COLD ExactStage StageOf(const ResultStage& stage) {
  const Scale scale = ToScale(stage.multiplier);
  return {scale.fraction, ShiftAndZeroPoint(scale.shift, stage.zero_point)};
}

SPRAT_COLD bool PrepareProduct(OpContext& op) {
  BinaryLayer layer;
  if (!AnalyzeQuantizedBinary(op, DataType::kInt8, &layer)) return false;
  if (double{layer.a.scale()} * layer.b.scale() / layer.output.scale() > kLargestProductRatio) {
    return op.Decline();
  }
  const QuantizedMul mul = DeriveMul(op, layer);
  const Product rule = {Pair(-mul.a_zero_point, -mul.a_zero_point),
                        Pair(-mul.b_zero_point, -mul.b_zero_point), StageOf(mul.output)};
  return AddSymmetricStep(op, SPRAT_KERNEL(MulInt8Dsp), layer, rule);
}

}  // namespace

SPRAT_COLD bool AnalyzeSum(OpContext& op, BinaryLayer* layer) {
  if (!AnalyzeQuantizedBinary(op, DataType::kInt8, layer)) return false;
  const double ratio = double{Max(layer->a.scale(), layer->b.scale())} / layer->output.scale();
  return ratio <= kLargestSumRatio || op.Decline();
}

SPRAT_COLD static ExactSum DeriveExactSum(const QuantizedAdd& add, bool swapped) {
  const InputStage& coarse = swapped ? add.b : add.a;
  const InputStage& fine = swapped ? add.a : add.b;
  const Scale scale = ToScale(fine.multiplier);
  // A shift of 0 comes with a multiplier of exactly one half, so doubling changes nothing.
  const int32_t extra = scale.shift == 0 ? 1 : 0;
  const int32_t coarse_gain = (swapped ? add.b_sign : 1) * (1 << (coarse.left_shift - 1));
  const int32_t fine_gain = 1 << (fine.left_shift + extra);
  return {coarse_gain,
          -coarse.zero_point * coarse_gain,
          swapped ? 1 : add.b_sign,
          fine_gain,
          -fine.zero_point * fine_gain,
          scale.fraction,
          scale.shift + extra,
          StageOf(add.output)};
}

}  // namespace dsp

SPRAT_COLD bool PrepareAddInt8DspExact(OpContext& op) {
  BinaryLayer layer;
  if (!dsp::AnalyzeSum(op, &layer)) return false;
  const bool swapped = layer.b.scale() > layer.a.scale();
  auto* p = dsp::AddRuleStep(op, SPRAT_KERNEL(AddInt8DspExact), layer,
                             dsp::DeriveExactSum(DeriveAdd(op, layer), swapped));
  if (p == nullptr) return false;
  p->swapped = swapped;
  return true;
}

SPRAT_COLD bool PrepareAddInt16Dsp(OpContext& op) {
  BinaryLayer layer;
  if (!AnalyzePlainInt16Sum(op, &layer)) return false;
  auto* p = AddBinaryStep<AddInt16DspParams>(op, SPRAT_KERNEL(AddInt16Dsp), layer);
  if (p == nullptr) return false;
  const QuantizedAdd add = DeriveAdd(op, layer);
  p->swapped = layer.b.scale() > layer.a.scale();
  p->rule = dsp::DeriveExactSum(add, p->swapped);
  p->min = static_cast<int16_t>(add.output.min);
  p->max = static_cast<int16_t>(add.output.max);
  return true;
}

SPRAT_COLD bool PrepareMulInt8Dsp(OpContext& op) { return dsp::PrepareProduct(op); }

}  // namespace sprat
