#include "sprat/ops/sequence/batch_matmul.h"

#include "sprat/ops/sequence/tensors.h"

namespace sprat {
namespace {

enum BatchMatmulField { kAdjointLeft, kAdjointRight };

// An operand as `lines` rows or columns of `depth` values each.
struct Operand {
  // `depth_last` says whether the axis that is summed over is the last one.
  Operand(const Shape& whole, bool depth_last)
      : shape(whole),
        line_axis(whole.rank - (depth_last ? 2 : 1)),
        lines(whole[line_axis]),
        depth(whole[whole.rank - (depth_last ? 1 : 2)]),
        strides(depth_last ? MatrixStrides{1, depth} : MatrixStrides{lines, 1}) {}

  // Leading axes count outwards from 0, and go on with size 1.
  int32_t BatchSize(int outwards) const {
    return outwards < shape.rank - 2 ? shape[shape.rank - 3 - outwards] : 1;
  }
  int32_t BatchStride(int outwards) const {
    return BatchSize(outwards) == 1 ? 0 : shape.Product(shape.rank - 2 - outwards, shape.rank);
  }

  const Shape& shape;
  int line_axis;
  int32_t lines;
  int32_t depth;
  MatrixStrides strides;
};

SPRAT_COLD bool InferShape(OpContext& op, const Operand& left, const Operand& right,
                           Tensor* output) {
  if (left.depth != right.depth) {
    return op.Invalid(SPRAT_TEXT("rows of {} values meet columns of {}"), left.depth, right.depth);
  }
  Shape shape{Max(left.shape.rank, right.shape.rank)};
  shape[shape.rank - 2] = left.lines;
  shape[shape.rank - 1] = right.lines;
  for (int i = 0; i < shape.rank - 2; ++i) {
    const int32_t a = left.BatchSize(i);
    const int32_t b = right.BatchSize(i);
    if (a != b && a != 1 && b != 1) {
      return op.Invalid(SPRAT_TEXT("batch dimensions {} and {} do not broadcast"), a, b);
    }
    shape[shape.rank - 3 - i] = a == 1 ? b : a;
  }
  return op.SetShape(output, shape);
}

SPRAT_COLD bool CheckOperands(OpContext& op, const LayerForm& form, const WeightedSum& sum) {
  if (sum.input.type != form.activations || sum.output.type != form.activations ||
      sum.weights.type != form.weights) {
    return op.Decline();
  }
  if (sum.input.rank() < 2 || sum.weights.rank() < 2) {
    return op.Invalid(SPRAT_TEXT("operands of rank {} and {}; both need at least 2"),
                      sum.input.rank(), sum.weights.rank());
  }
  return ExpectActivation(op, sum.input) && ExpectActivation(op, sum.output);
}

}  // namespace

SPRAT_COLD BatchMatmulParams* AddBatchMatmul(OpContext& op, const LayerForm& form) {
  if (!op.ExpectCounts(2, 2)) return nullptr;
  const Tensor input = op.Input(0);
  const Tensor weights = op.Input(1);
  const Tensor no_bias;
  Tensor output = op.Output();
  WeightedSum sum{input, weights, no_bias, output};
  if (!CheckOperands(op, form, sum)) return nullptr;
  const Operand left(input.shape, !op.options().GetBool(kAdjointLeft));
  const Operand right(weights.shape, op.options().GetBool(kAdjointRight));
  if (!InferShape(op, left, right, &output)) return nullptr;

  const int axis_count = output.rank() - 2;
  auto* params = op.AddStep<BatchMatmulParams>(
      form.kernel, static_cast<uint32_t>(axis_count) * uint32_t{sizeof(BatchAxis)});
  if (params == nullptr) return nullptr;
  params->left_strides = left.strides;
  params->right_strides = right.strides;
  params->rows = left.lines;
  params->columns = right.lines;
  params->depth = left.depth;
  params->batches = output.shape.Product(0, axis_count);
  params->axis_count = axis_count;
  auto* axes = reinterpret_cast<BatchAxis*>(params + 1);
  for (int i = 0; i < axis_count; ++i) {
    axes[i] = {output.shape[axis_count - 1 - i], left.BatchStride(i), right.BatchStride(i)};
  }
  op.Read(input, &params->left);
  op.Write(output, &params->output);
  sum.channels = right.lines;
  sum.channel_axis = right.line_axis;
  sum.rule = ScaleRule::kMatrix;
  return form.bind(op, sum, &params->right) ? params : nullptr;
}

SPRAT_COLD bool PrepareBatchMatmulFloat(OpContext& op) {
  return AddBatchMatmul(op, FormOf(DataType::kFloat32, DataType::kFloat32,
                                   SPRAT_KERNEL(BatchMatmulFloat))) != nullptr;
}

SPRAT_COLD bool PrepareBatchMatmulHybrid(OpContext& op) {
  return AddBatchMatmul(op, FormOf(DataType::kFloat32, DataType::kInt8,
                                   SPRAT_KERNEL(BatchMatmulHybrid))) != nullptr;
}

SPRAT_COLD bool PrepareBatchMatmulInt8(OpContext& op) {
  return AddBatchMatmul(op, FormOf(DataType::kInt8, DataType::kInt8,
                                   SPRAT_KERNEL(BatchMatmulInt8))) != nullptr;
}

SPRAT_COLD bool PrepareBatchMatmulInt16(OpContext& op) {
  return AddBatchMatmul(op, FormOf(DataType::kInt16, DataType::kInt8,
                                   SPRAT_KERNEL(BatchMatmulInt16))) != nullptr;
}

SPRAT_COLD bool PrepareBatchMatmulInt16By16(OpContext& op) {
  return AddBatchMatmul(op, FormOf(DataType::kInt16, DataType::kInt16,
                                   SPRAT_KERNEL(BatchMatmulInt16By16))) != nullptr;
}

}  // namespace sprat
