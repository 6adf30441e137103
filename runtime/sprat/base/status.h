// Errors as values: what went wrong and where. Nothing in the runtime aborts.
#ifndef SPRAT_BASE_STATUS_H_
#define SPRAT_BASE_STATUS_H_

#include <stddef.h>
#include <stdint.h>

#include "sprat/base/utility.h"

namespace sprat {

enum class Op : int32_t;

// The values are also what a compiled model's functions return.
enum class Code : uint8_t {
  kOk = 0,
  kNotAModel = 1,        // No .tflite file at all.
  kDamagedModel = 2,     // Truncated, or an offset or index points nowhere.
  kInvalidModel = 3,     // Well-formed, but its shapes, options or quantization make no sense.
  kUnsupported = 4,      // No registration takes this operator, type or version.
  kOverLimit = 5,        // Past one of base/limits.h.
  kArenaTooSmall = 6,    // Status::values[0] is the need, or a lower bound on it.
  kMisaligned = 7,       // The model's or the arena's address.
  kBadArgument = 8,      // The caller's mistake, such as invoking before a load.
  kIndexOutOfRange = 9,  // The rest depend on data, and arise during an invocation.
  kDivisionByZero = 10,
  kShapeMismatch = 11,  // Data asks for another shape than the one that was planned.
  kLoopLimit = 12,
  kOutOfDomain = 13,   // Such as the root of a negative quantized value.
  kKernelFailed = 14,  // A custom kernel or an accelerator reported a failure.
  kNotReady = 15,      // No fault: a CIRCULAR_BUFFER wants more input before there are outputs.
};

struct [[nodiscard]] Status {
  Code code = Code::kOk;
  // The place. -1 stands for "does not apply".
  int32_t subgraph = -1;
  int32_t op_index = -1;
  int32_t tensor = -1;
  Op op = static_cast<Op>(-1);
  Name custom_op;  // Points into the model.
  // The cause: static text in which each {} stands for the next of `values`, and {type} for the
  // next as a DataType. Null in a build without text.
  const char* text = nullptr;
  int32_t values[2] = {};

  bool ok() const { return code == Code::kOk; }
};

// A failure with no place yet.
Status Failure(Code code, const char* text, int32_t first = 0, int32_t second = 0);

}  // namespace sprat

#endif  // SPRAT_BASE_STATUS_H_
