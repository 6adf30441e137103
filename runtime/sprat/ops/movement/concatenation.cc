// CONCATENATION and PACK: each input becomes a slab of the output.
#include "sprat/kernels/reference/recode_rows.h"
#include "sprat/math/unfused.h"
#include "sprat/ops/movement/operands.h"
#include "sprat/ops/movement/view.h"
#include "sprat/ops/quantization.h"

namespace sprat {
namespace {

enum ConcatenationField { kAxisField, kActivationField };
enum PackField { kPackCountField, kPackAxisField };

SPRAT_COLD bool NeedsRescaling(const Tensor& input, const Tensor& output) {
  if (input.type != DataType::kInt8 && input.type != DataType::kUint8) return false;
  // Comparing bits keeps a software float library out of an integer firmware.
  return BitCast<uint32_t>(input.scale()) != BitCast<uint32_t>(output.scale()) ||
         input.zero_point() != output.zero_point();
}

SPRAT_COLD bool ExpectAllInputs(OpContext& op) {
  return op.ExpectCounts(Max(op.input_count(), 1), kAnyCount);
}

// Checks the operator, and gives `*output` its shape.
SPRAT_COLD bool AnalyzeConcatenation(OpContext& op, bool can_rescale, int32_t* axis,
                                     Tensor* output) {
  *output = op.Output();
  *axis = op.options().Get<int32_t>(kAxisField);
  Shape shape = op.Input(0).shape;
  // Converters join scalars into a vector when they compute a shape.
  if (shape.rank == 0) shape = Shape{1, {1}};
  if (!ExpectAllInputs(op) || !ResolveAxis(op, shape.rank, axis)) return false;
  if (op.options().Get<Activation>(kActivationField) != Activation::kNone) {
    return op.Unsupported(SPRAT_TEXT("a fused activation is not supported"));
  }
  int64_t total = 0;
  for (int i = 0; i < op.input_count(); ++i) {
    Tensor input = op.Input(i);
    if (!ExpectMovable(op, input, *output)) return false;
    if (!can_rescale && NeedsRescaling(input, *output)) return op.Decline();
    if (input.rank() == 0) input.shape = Shape{1, {1}};
    shape[*axis] = input.shape[*axis];
    if (input.shape != shape) {
      return op.Invalid(
          input, SPRAT_TEXT("it differs in shape from the first input outside axis {}"), *axis);
    }
    total += shape[*axis];
  }
  shape[*axis] = Dimension(total);
  return op.SetShape(output, shape);
}

SPRAT_COLD int32_t SizeAlong(const Tensor& input, int32_t axis) {
  return input.rank() > 0 ? input.shape[axis] : 1;
}

SPRAT_COLD void FillRescalingTable(const Tensor& input, const Tensor& output, uint8_t* table) {
  const IntRange range = RangeOf(input.type);
  const float ratio = input.scale() * (1.0F / output.scale());
  const float offset = Product(static_cast<float>(-input.zero_point()), ratio);
  for (int32_t value = range.min; value <= range.max; ++value) {
    const float product = Product(static_cast<float>(value), ratio);
    const int32_t rounded = Clamp<int32_t>(RoundToInt(product + offset), -512, 512);
    table[value & 255] =
        static_cast<uint8_t>(Clamp(rounded + output.zero_point(), range.min, range.max));
  }
}

SPRAT_COLD bool AddRescaledSlab(OpContext& op, const Tensor& input, const Tensor& output,
                                int32_t axis, int32_t start) {
  if (!op.ExpectQuantized(input) || !op.ExpectQuantized(output)) return false;
  auto* params = op.AddStep<RecodeRowsParams>(SPRAT_KERNEL(RecodeRows));
  if (params == nullptr) return false;
  const int32_t inner = output.shape.Product(axis + 1, output.rank());
  params->rows = output.shape.Product(0, axis);
  params->row_bytes = SizeAlong(input, axis) * inner;
  params->output_stride = output.shape[axis] * inner;
  op.Read(input, &params->input);
  op.WritePart(output, start * inner,
               (params->rows - 1) * params->output_stride + params->row_bytes, &params->output);
  auto* table = op.AddTable<uint8_t>(256, &params->table);
  if (table != nullptr) FillRescalingTable(input, output, table);
  return table != nullptr;
}

using AddSlab = bool (*)(OpContext&, const Tensor&, const Tensor&, int32_t, int32_t);

// `add_rescaled` is a parameter so that a firmware without such inputs does not link it.
SPRAT_COLD bool Concatenate(OpContext& op, AddSlab add_rescaled) {
  int32_t axis = 0;
  Tensor output;
  if (!AnalyzeConcatenation(op, add_rescaled != nullptr, &axis, &output)) return false;
  if (output.elements() == 0) return true;
  int32_t start = 0;
  for (int i = 0; i < op.input_count(); ++i) {
    const Tensor input = op.Input(i);
    const int32_t size = SizeAlong(input, axis);
    const bool rescale = add_rescaled != nullptr && size > 0 && NeedsRescaling(input, output);
    if (!(rescale ? add_rescaled(op, input, output, axis, start)
                  : SlabOf(output, axis, start, size).CopyFrom(op, input))) {
      return false;
    }
    start += size;
  }
  return true;
}

}  // namespace

SPRAT_COLD bool PrepareConcatenation(OpContext& op) { return Concatenate(op, nullptr); }

SPRAT_COLD bool PrepareConcatenationRescaling(OpContext& op) {
  return Concatenate(op, &AddRescaledSlab);
}

SPRAT_COLD bool PreparePack(OpContext& op) {
  const Shape piece = op.Input(0).shape;
  const int32_t count = op.input_count();
  Tensor output = op.Output();
  auto axis = op.options().Get<int32_t>(kPackAxisField);
  if (!ExpectAllInputs(op) || !ResolveAxis(op, piece.rank + 1, &axis)) return false;
  const auto declared = op.options().Get<int32_t>(kPackCountField);
  if (declared != count) {
    return op.Invalid(SPRAT_TEXT("values_count is {}, for {} inputs"), declared, count);
  }
  for (int32_t i = 0; i < count; ++i) {
    const Tensor input = op.Input(i);
    if (!ExpectMovable(op, input, output)) return false;
    if (input.shape != piece) {
      return op.Invalid(input, SPRAT_TEXT("it differs in shape from the first input"));
    }
  }
  Shape shape = piece;
  if (!InsertDimension(op, axis, count, &shape) || !op.SetShape(&output, shape)) return false;
  if (output.elements() == 0) return true;
  for (int32_t i = 0; i < count; ++i) {
    if (!SlabOf(output, axis, i, 1).CopyFrom(op, op.Input(i))) return false;
  }
  return true;
}

}  // namespace sprat
