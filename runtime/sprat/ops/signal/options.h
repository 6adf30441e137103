// What the signal operators share: their FlexBuffer options, and the check of their types.
#ifndef SPRAT_OPS_SIGNAL_OPTIONS_H_
#define SPRAT_OPS_SIGNAL_OPTIONS_H_

#include <stdint.h>

#include "sprat/model/flexbuffer.h"
#include "sprat/ops/op_context.h"

namespace sprat {

struct IntegerOption {
  const char* name;
  const char* refusal;
  int32_t min;
  int32_t max;
};

// An error's text is static, so each option brings its own.
#define SPRAT_OPTION(name, min, max)                                                            \
  (::sprat::IntegerOption{name, SPRAT_TEXT("option " name " must be an integer from {} to {}"), \
                          min, max})

// An upper bound for options that count samples, which keeps sums of a few inside 32 bits.
inline constexpr int32_t kMaxSamples = 1 << 26;

inline FlexValue CustomOptions(const OpContext& op) { return FlexValue::Root(op.custom_options()); }

// Refuses an option that is missing or out of range.
[[nodiscard]] bool ReadOption(OpContext& op, const IntegerOption& option, int32_t* value);

// The operator has exactly these inputs and outputs. Declines other types.
[[nodiscard]] bool ExpectSignature(OpContext& op, Span<const DataType> inputs,
                                   Span<const DataType> outputs);

[[nodiscard]] bool ExpectElements(OpContext& op, const Tensor& tensor, int32_t count);

// Gives `*output` the shape of `input`, with the last axis, which must exist, of `length`.
[[nodiscard]] bool SetRowLength(OpContext& op, const Tensor& input, int32_t length, Tensor* output);

inline int32_t RowCount(const Tensor& tensor) { return tensor.shape.Product(0, tensor.rank() - 1); }

}  // namespace sprat

#endif  // SPRAT_OPS_SIGNAL_OPTIONS_H_
