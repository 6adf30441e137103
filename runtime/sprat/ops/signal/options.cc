#include "sprat/ops/signal/options.h"

namespace sprat {

SPRAT_COLD bool ReadOption(OpContext& op, const IntegerOption& option, int32_t* value) {
  const int64_t found = CustomOptions(op)[option.name].AsInt64(INT64_MIN);
  if (found < option.min || found > option.max) {
    return op.Invalid(option.refusal, option.min, option.max);
  }
  *value = static_cast<int32_t>(found);
  return true;
}

SPRAT_COLD bool ExpectSignature(OpContext& op, Span<const DataType> inputs,
                                Span<const DataType> outputs) {
  const auto input_count = static_cast<int>(inputs.size());
  if (!op.ExpectCounts(input_count, input_count, static_cast<int>(outputs.size()))) return false;
  for (int i = 0; i < input_count; ++i) {
    if (op.Input(i).type != inputs[i]) return op.Decline();
  }
  for (int i = 0; i < op.output_count(); ++i) {
    if (op.Output(i).type != outputs[i]) return op.Decline();
  }
  return true;
}

SPRAT_COLD bool ExpectElements(OpContext& op, const Tensor& tensor, int32_t count) {
  return tensor.elements() == count ||
         op.Invalid(tensor, SPRAT_TEXT("it has {} elements, expected {}"), tensor.elements(),
                    count);
}

SPRAT_COLD bool SetRowLength(OpContext& op, const Tensor& input, int32_t length, Tensor* output) {
  if (input.rank() == 0) return op.ExpectRank(input, 1);
  Shape shape = input.shape;
  shape[shape.rank - 1] = length;
  return op.SetShape(output, shape);
}

}  // namespace sprat
