// GATHER and EMBEDDING_LOOKUP.
#include "sprat/kernels/reference/gather.h"
#include "sprat/ops/movement/operands.h"
#include "sprat/ops/movement/view.h"
#include "sprat/ops/quantization.h"

namespace sprat {
namespace {

enum GatherField { kAxisField, kBatchDimsField };

struct Lookup {
  Tensor input;
  Tensor indices;
  Tensor output;
  int32_t axis = 0;
  int32_t batch_rank = 0;  // The leading axes that the input and the indices share.
};

SPRAT_COLD bool CheckIndexValues(OpContext& op, const Tensor& indices, int32_t size) {
  if (indices.type == DataType::kInt16) return true;
  if (!ExpectIndices(op, indices, kAnyLength)) return false;
  for (int32_t i = 0; indices.constant() && i < indices.elements(); ++i) {
    const int32_t index = indices.IndexAt(i);
    if (index < 0 || index >= size) {
      return op.Invalid(indices, SPRAT_TEXT("index {} is out of range for an axis of size {}"),
                        index, size);
    }
  }
  return true;
}

SPRAT_COLD bool AnalyzeLookup(OpContext& op, Lookup* l) {
  if (!ResolveAxis(op, l->input.rank(), &l->axis)) return false;
  if (l->batch_rank < 0 || l->batch_rank > Min(l->axis, l->indices.rank())) {
    return op.Invalid(SPRAT_TEXT("batch_dims {} does not fit the indices and axis {}"),
                      l->batch_rank, l->axis);
  }
  for (int axis = 0; axis < l->batch_rank; ++axis) {
    if (l->input.shape[axis] != l->indices.shape[axis]) {
      return op.Invalid(l->indices, SPRAT_TEXT("it differs from the input on batch axis {}"), axis);
    }
  }
  Shape shape = l->input.shape;
  shape.rank = l->axis;
  return CheckIndexValues(op, l->indices, l->input.shape[l->axis]) &&
         AppendDimensions(op, l->indices.shape, l->batch_rank, &shape) &&
         AppendDimensions(op, l->input.shape, l->axis + 1, &shape) &&
         op.SetShape(&l->output, shape);
}

SPRAT_COLD bool AddGather(OpContext& op, Lookup* l) {
  if (!op.ExpectCounts(2, 2) || !ExpectMovable(op, l->input, l->output) || !AnalyzeLookup(op, l)) {
    return false;
  }
  if (l->indices.constant() && l->indices.elements() == 1 && l->indices.type != DataType::kInt16) {
    return SlabOf(l->input, l->axis, l->indices.IndexAt(0), 1).CopyTo(op, l->output);
  }
  auto* params = op.AddStep<GatherParams>(SPRAT_KERNEL(Gather));
  if (params == nullptr) return false;
  const Shape& shape = l->input.shape;
  params->batches = shape.Product(0, l->batch_rank);
  params->outer = shape.Product(l->batch_rank, l->axis);
  params->axis_size = shape[l->axis];
  params->count = l->indices.shape.Product(l->batch_rank, l->indices.rank());
  params->slice_bytes = SliceBytes(l->input, l->axis + 1);
  op.Read(l->input, &params->input);
  BindIndices(op, l->indices, &params->indices);
  op.Write(l->output, &params->output);
  return true;
}

SPRAT_COLD bool ExpectSymmetricRows(OpContext& op, const Tensor& table) {
  if (!ExpectQuantizedWeights(op, table, 0)) return false;
  for (uint32_t row = 0; row < table.quantization.scales.size(); ++row) {
    if (table.quantization.zero_point(row) != 0) {
      return op.Invalid(table, SPRAT_TEXT("its zero point must be 0"));
    }
  }
  return true;
}

}  // namespace

SPRAT_COLD bool PrepareGather(OpContext& op) {
  Lookup l{op.Input(0), op.Input(1), op.Output(), op.options().Get<int32_t>(kAxisField),
           op.options().Get<int32_t>(kBatchDimsField)};
  if (l.batch_rank < 0) l.batch_rank += l.indices.rank();
  return AddGather(op, &l);
}

SPRAT_COLD bool PrepareEmbeddingLookup(OpContext& op) {
  Lookup l{op.Input(1), op.Input(0), op.Output()};
  return AddGather(op, &l);
}

SPRAT_COLD bool PrepareEmbeddingLookupHybrid(OpContext& op) {
  Lookup l{op.Input(1), op.Input(0), op.Output()};
  const bool packed = l.input.type == DataType::kInt4;
  if ((!packed && l.input.type != DataType::kInt8) || l.output.type != DataType::kFloat32) {
    return op.Decline();
  }
  if (!op.ExpectCounts(2, 2) || !AnalyzeLookup(op, &l) || !ExpectSymmetricRows(op, l.input)) {
    return false;
  }
  auto* params = op.AddStep<DequantizeRowsParams>(SPRAT_KERNEL(DequantizeRows));
  if (params == nullptr) return false;
  const Quantization& quantization = l.input.quantization;
  params->scale_stride = quantization.per_channel() ? 1 : 0;
  params->packed = packed ? 1 : 0;
  params->rows = l.input.shape[0];
  params->count = l.indices.elements();
  params->columns = l.input.shape.Product(1, l.input.rank());
  op.Read(l.input, &params->input);
  BindIndices(op, l.indices, &params->indices);
  op.Write(l.output, &params->output);
  auto* scales = op.AddTable<float>(quantization.scales.size(), &params->scales);
  if (scales == nullptr) return false;
  for (uint32_t row = 0; row < quantization.scales.size(); ++row) {
    scales[row] = quantization.scale(row);
  }
  return true;
}

}  // namespace sprat
