// ADD_N and CUMSUM.
#include "sprat/kernels/reference/running_sum.h"

#include "sprat/ops/elementwise/scaling.h"
#include "sprat/ops/reduction/reduce_layer.h"

namespace sprat {
namespace {

enum CumsumField { kExclusiveField, kReverseField };

SPRAT_COLD bool DeriveTotal(OpContext& op, const Tensor& input, const Tensor& output,
                            TotalParams* total) {
  total->type = output.type;
  if (!kQuantizedTypes.Has(output.type)) return true;
  if (!op.ExpectQuantized(input) || !op.ExpectQuantized(output)) return false;
  const double ratio = double{input.scale()} / (1 << kTotalFractionBits) / output.scale();
  total->input_zero_point = input.zero_point();
  total->output = MakeResultStage(op, QuantizeMultiplier(ratio), output);
  return true;
}

SPRAT_COLD bool ExpectAlike(OpContext& op, const Tensor& input, const Tensor& first) {
  if (!op.ExpectType(input, first.type)) return false;
  if (input.shape != first.shape) {
    return op.Invalid(input, SPRAT_TEXT("its shape differs from the first input's"));
  }
  return !kQuantizedTypes.Has(first.type) || SharesQuantization(input, first) ||
         op.Invalid(input, SPRAT_TEXT("its quantization differs from the first input's"));
}

SPRAT_COLD bool PrepareInputSum(OpContext& op, TypeSet types, Kernel kernel) {
  const int count = op.input_count();
  if (!op.ExpectCounts(Max(count, 1), kAnyCount)) return false;
  const Tensor first = op.Input(0);
  Tensor output = op.Output();
  if (!types.Has(first.type) || output.type != first.type) return op.Decline();
  if (!op.SetShape(&output, first.shape)) return false;
  auto* params = op.AddStep<AddNParams>(kernel, count * sizeof(Ref));
  if (params == nullptr || !DeriveTotal(op, first, output, &params->total)) return false;
  params->count = output.elements();
  params->inputs = count;
  for (int i = 0; i < count; ++i) {
    const Tensor input = op.Input(i);
    if (!ExpectAlike(op, input, first)) return false;
    op.Read(input, reinterpret_cast<Ref*>(params + 1) + i, kInPlace);
  }
  op.Write(output, &params->output);
  op.DeclareElementwise(&params->count);
  return true;
}

SPRAT_COLD bool PrepareAxisSum(OpContext& op, TypeSet types, Kernel kernel) {
  ReduceLayer layer;
  if (!ReadReduce(op, &layer)) return false;
  if (!types.Has(layer.input.type) || layer.output.type != layer.input.type) return op.Decline();
  if (!ExpectOneAxis(op, layer) || !CheckAxes(op, &layer) ||
      !op.SetShape(&layer.output, layer.input.shape)) {
    return false;
  }
  auto* params = AddReduceStep<CumsumParams>(op, kernel, layer, kNoOverlap);
  if (params == nullptr) return false;
  params->exclusive = op.options().GetBool(kExclusiveField);
  params->reverse = op.options().GetBool(kReverseField);
  return DeriveTotal(op, layer.input, layer.output, &params->total);
}

}  // namespace

SPRAT_COLD bool PrepareAddNFloat(OpContext& op) {
  return PrepareInputSum(op, DataType::kFloat32, SPRAT_KERNEL(AddNFloat));
}

SPRAT_COLD bool PrepareAddNInteger(OpContext& op) {
  return PrepareInputSum(op, kIndexTypes, SPRAT_KERNEL(AddNInteger));
}

SPRAT_COLD bool PrepareAddNQuantized(OpContext& op) {
  return PrepareInputSum(op, kQuantizedTypes, SPRAT_KERNEL(AddNQuantized));
}

SPRAT_COLD bool PrepareCumsumFloat(OpContext& op) {
  return PrepareAxisSum(op, DataType::kFloat32, SPRAT_KERNEL(CumsumFloat));
}

SPRAT_COLD bool PrepareCumsumInteger(OpContext& op) {
  return PrepareAxisSum(op, kIndexTypes, SPRAT_KERNEL(CumsumInteger));
}

SPRAT_COLD bool PrepareCumsumQuantized(OpContext& op) {
  return PrepareAxisSum(op, kQuantizedTypes, SPRAT_KERNEL(CumsumQuantized));
}

}  // namespace sprat
