// SPACE_TO_BATCH_ND and BATCH_TO_SPACE_ND, over one or two axes.
#include "sprat/kernels/reference/space_batch.h"
#include "sprat/ops/movement/operands.h"

namespace sprat {
namespace {

struct Blocking {
  Tensor input;
  Tensor output;
  int32_t rank = 0;  // The number of blocked axes.
  BlockAxis axes[2] = {{1, 1, 1, 0}, {1, 1, 1, 0}};
  int64_t margins[2] = {};  // Both sides together.
  int64_t positions = 1;    // In a block.
};

SPRAT_COLD bool ReadBlocking(OpContext& op, Blocking* b) {
  const Tensor blocks = op.Input(1);
  const Tensor margins = op.Input(2);
  if (!ReadOperands(op, 3, &b->input, &b->output) || !ExpectKnownIndices(op, blocks, kAnyLength)) {
    return false;
  }
  b->rank = blocks.elements();
  if (b->rank < 1 || b->rank >= b->input.rank()) {
    return op.Invalid(blocks, SPRAT_TEXT("a block of {} axes does not fit an input of rank {}"),
                      b->rank, b->input.rank());
  }
  if (b->rank > 2) {
    return op.Unsupported(SPRAT_TEXT("blocks of more than 2 axes are not supported"));
  }
  if (!ExpectKnownIndices(op, margins, 2 * b->rank)) return false;
  for (int32_t i = 0; i < b->rank; ++i) {
    BlockAxis& axis = b->axes[i];
    axis.block = blocks.IndexAt(i);
    axis.margin = margins.IndexAt(2 * i);
    const int32_t after = margins.IndexAt(2 * i + 1);
    if (axis.block < 1) {
      return op.Invalid(blocks, SPRAT_TEXT("block size {} is not positive"), axis.block);
    }
    if (Min(axis.margin, after) < 0) {
      return op.Invalid(margins, SPRAT_TEXT("margin {} is negative"), Min(axis.margin, after));
    }
    b->margins[i] = int64_t{axis.margin} + after;
    b->positions *= axis.block;
  }
  return true;
}

SPRAT_COLD bool AddBlockStep(OpContext& op, Kernel kernel, const Shape& shape, Blocking* b) {
  auto* params = op.SetShape(&b->output, shape) ? op.AddStep<SpaceBatchParams>(kernel) : nullptr;
  if (params == nullptr) return false;
  params->y = b->axes[0];
  params->x = b->axes[1];
  params->images = Min(b->input.shape[0], shape[0]);
  params->pixel_bytes = SliceBytes(b->input, b->rank + 1);
  BindFillValue(op, Tensor(), b->output, &params->padding);
  op.Read(b->input, &params->input);
  op.Write(b->output, &params->output);
  return true;
}

}  // namespace

SPRAT_COLD bool PrepareSpaceToBatchNd(OpContext& op) {
  Blocking b;
  if (!ReadBlocking(op, &b)) return false;
  Shape shape = b.input.shape;
  shape[0] = Dimension(int64_t{Dimension(b.positions)} * shape[0]);
  for (int32_t i = 0; i < b.rank; ++i) {
    BlockAxis& axis = b.axes[i];
    axis.size = shape[i + 1];
    const int32_t padded = Dimension(axis.size + b.margins[i]);
    if (padded % axis.block != 0) {
      return op.Invalid(b.input, SPRAT_TEXT("padded size {} is not a multiple of block size {}"),
                        padded, axis.block);
    }
    shape[i + 1] = axis.blocks = padded / axis.block;
  }
  return AddBlockStep(op, SPRAT_KERNEL(SpaceToBatch), shape, &b);
}

SPRAT_COLD bool PrepareBatchToSpaceNd(OpContext& op) {
  Blocking b;
  if (!ReadBlocking(op, &b)) return false;
  Shape shape = b.input.shape;
  const int32_t positions = Dimension(b.positions);
  if (shape[0] % positions != 0) {
    return op.Invalid(b.input,
                      SPRAT_TEXT("batch size {} is not a multiple of a block's {} positions"),
                      shape[0], positions);
  }
  shape[0] /= positions;
  for (int32_t i = 0; i < b.rank; ++i) {
    BlockAxis& axis = b.axes[i];
    axis.blocks = shape[i + 1];
    shape[i + 1] = axis.size = Dimension(int64_t{axis.blocks} * axis.block - b.margins[i]);
    if (axis.size < 0) {
      return op.Invalid(op.Input(2), SPRAT_TEXT("it crops more than axis {} holds"), i + 1);
    }
  }
  return AddBlockStep(op, SPRAT_KERNEL(BatchToSpace), shape, &b);
}

}  // namespace sprat
