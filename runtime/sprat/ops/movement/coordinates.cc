// GATHER_ND and SCATTER_ND.
#include "sprat/kernels/reference/coordinates.h"
#include "sprat/ops/movement/operands.h"

namespace sprat {
namespace {

// The shape of the slices of `indexed` that `coordinates` name, all together.
SPRAT_COLD bool InferSlices(OpContext& op, const Tensor& indexed, const Tensor& coordinates,
                            Shape* shape) {
  if (coordinates.type != DataType::kInt16 && !ExpectIndices(op, coordinates, kAnyLength)) {
    return false;
  }
  if (coordinates.rank() == 0) return op.ExpectRank(coordinates, 1);
  const int32_t depth = coordinates.shape.last();
  if (depth > indexed.rank()) {
    return op.Invalid(coordinates, SPRAT_TEXT("{} coordinates are too many for rank {}"), depth,
                      indexed.rank());
  }
  *shape = coordinates.shape;
  --shape->rank;
  return AppendDimensions(op, indexed.shape, depth, shape);
}

SPRAT_COLD CoordinatesParams* AddCoordinatesStep(OpContext& op, Kernel kernel,
                                                 const Tensor& indexed, const Tensor& coordinates) {
  const int32_t depth = coordinates.shape.last();
  auto* params = op.AddStep<CoordinatesParams>(kernel, depth * sizeof(int32_t));
  if (params == nullptr) return nullptr;
  params->count = coordinates.shape.Product(0, coordinates.rank() - 1);
  params->depth = depth;
  params->slice_bytes = SliceBytes(indexed, depth);
  params->element_bytes = SliceBytes(indexed, indexed.rank());
  for (int axis = 0; axis < depth; ++axis) StoreUnaligned(params + 1, axis, indexed.shape[axis]);
  BindIndices(op, coordinates, &params->coordinates);
  return params;
}

// Has no function for a type that cannot be summed.
SPRAT_COLD Kernel ScatterKernel(DataType type) {
  switch (type) {
    case DataType::kFloat32:
      return SPRAT_KERNEL(ScatterFloats);
    case DataType::kBool:
      return SPRAT_KERNEL(ScatterBools);
    case DataType::kInt8:
    case DataType::kUint8:
    case DataType::kInt16:
    case DataType::kInt32:
    case DataType::kInt64:
      return SPRAT_KERNEL(ScatterIntegers);
    default:
      return {};
  }
}

}  // namespace

SPRAT_COLD bool PrepareGatherNd(OpContext& op) {
  Tensor input;
  Tensor output;
  const Tensor coordinates = op.Input(1);
  Shape shape;
  if (!ReadOperands(op, 2, &input, &output) || !InferSlices(op, input, coordinates, &shape) ||
      !op.SetShape(&output, shape)) {
    return false;
  }
  auto* params = AddCoordinatesStep(op, SPRAT_KERNEL(GatherSlices), input, coordinates);
  if (params == nullptr) return false;
  op.Read(input, &params->input);
  op.Write(output, &params->output);
  return true;
}

SPRAT_COLD bool PrepareScatterNd(OpContext& op) {
  const Tensor coordinates = op.Input(0);
  const Tensor updates = op.Input(1);
  Tensor output = op.Output();
  const Kernel kernel = ScatterKernel(output.type);
  if (kernel.run == nullptr) return op.Decline();
  Shape shape = output.shape;
  Shape slices;
  if (!op.ExpectCounts(3, 3) || !ExpectMovable(op, updates, output) ||
      !ReadDimensions(op, op.Input(2), &shape) || !op.SetShape(&output, shape) ||
      !InferSlices(op, output, coordinates, &slices)) {
    return false;
  }
  if (updates.shape != slices) {
    return op.Invalid(updates, SPRAT_TEXT("its shape does not fit the indices and the output"));
  }
  if (!AddClear(op, output)) return false;
  auto* params = AddCoordinatesStep(op, kernel, output, coordinates);
  if (params == nullptr) return false;
  op.Read(updates, &params->input);
  op.Update(output, &params->output);
  return true;
}

}  // namespace sprat
