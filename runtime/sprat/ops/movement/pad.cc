// PAD, PADV2 and MIRROR_PAD.
#include "sprat/kernels/reference/pad.h"
#include "sprat/kernels/reference/fill.h"
#include "sprat/kernels/reference/mirror_pad.h"
#include "sprat/ops/movement/operands.h"
#include "sprat/ops/movement/view.h"

namespace sprat {
namespace {

constexpr int kModeField = 0;
enum MirrorMode : uint8_t { kReflect, kSymmetric };

SPRAT_COLD bool SetPaddedShape(OpContext& op, const Tensor& input, const Tensor& paddings,
                               Tensor* output) {
  if (!ExpectKnownIndices(op, paddings, 2 * input.rank())) return false;
  Shape shape = input.shape;
  for (int32_t i = 0; i < 2 * input.rank(); ++i) {
    const int32_t padding = paddings.IndexAt(i);
    if (padding < 0) {
      return op.Invalid(paddings, SPRAT_TEXT("padding {} on axis {} is negative"), padding, i / 2);
    }
    shape[i / 2] = Dimension(int64_t{shape[i / 2]} + padding);
  }
  return op.SetShape(output, shape);
}

}  // namespace

SPRAT_COLD bool PreparePad(OpContext& op) {
  const Tensor input = op.Input(0);
  const Tensor paddings = op.Input(1);
  const Tensor value = op.Input(2);
  Tensor output = op.Output();
  if (!op.ExpectCounts(2, 3) || !ExpectMovable(op, input, output) ||
      (value.present() && !ExpectScalar(op, value, output.type)) ||
      !SetPaddedShape(op, input, paddings, &output)) {
    return false;
  }
  if (output.bytes() == input.bytes()) return op.Alias(output, input);
  if (input.elements() == 0) return AddFill(op, value, output);

  View view(output);
  for (int axis = 0; axis < input.rank(); ++axis) {
    view.Walk(axis, input.shape[axis], paddings.IndexAt(2 * axis));
  }
  auto* params = view.AddStep<PadParams>(op, SPRAT_KERNEL(Pad));
  if (params == nullptr) return false;
  params->output_bytes = static_cast<int32_t>(output.bytes());
  // The last run is the one that moves furthest.
  op.Read(input, &params->input, view.End() - static_cast<int32_t>(input.bytes()));
  BindFillValue(op, value, output, &params->value);
  op.Write(output, &params->output);
  return true;
}

SPRAT_COLD bool PreparePadV2(OpContext& op) { return PreparePad(op); }

SPRAT_COLD bool PrepareMirrorPad(OpContext& op) {
  Tensor input;
  Tensor output;
  const Tensor paddings = op.Input(1);
  if (!ReadOperands(op, 2, &input, &output) || !SetPaddedShape(op, input, paddings, &output)) {
    return false;
  }
  const auto mode = op.options().Get<uint8_t>(kModeField);
  if (mode > kSymmetric) return op.Invalid(SPRAT_TEXT("unknown mode {}"), mode);
  const int32_t edge = mode == kReflect ? 1 : 0;
  int32_t rank = 0;  // Up to the last padded axis.
  for (int32_t i = 0; i < 2 * input.rank(); ++i) {
    const int32_t padding = paddings.IndexAt(i);
    if (padding == 0) continue;
    if (padding > input.shape[i / 2] - edge) {
      return op.Invalid(paddings, SPRAT_TEXT("cannot mirror {} elements of an axis of size {}"),
                        padding, input.shape[i / 2]);
    }
    rank = i / 2 + 1;
  }
  if (output.bytes() == input.bytes()) return op.Alias(output, input);

  auto* params = op.AddStep<MirrorPadParams>(SPRAT_KERNEL(MirrorPad), rank * sizeof(MirrorAxis));
  if (params == nullptr) return false;
  params->edge = edge;
  params->rank = rank;
  params->rows = output.shape.Product(0, rank - 1);
  params->run_bytes = SliceBytes(input, rank);
  for (int axis = 0; axis < rank; ++axis) {
    StoreUnaligned(params + 1, axis,
                   MirrorAxis{input.shape[axis], output.shape[axis], paddings.IndexAt(2 * axis)});
  }
  op.Read(input, &params->input);
  op.Write(output, &params->output);
  return true;
}

}  // namespace sprat
