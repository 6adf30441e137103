// Arithmetic on integers as they are stored. Results wrap.
#ifndef SPRAT_KERNELS_REFERENCE_BINARY_INTEGER_H_
#define SPRAT_KERNELS_REFERENCE_BINARY_INTEGER_H_

#include <stdint.h>

#include "sprat/base/data_type.h"
#include "sprat/kernels/reference/broadcast.h"

namespace sprat {

enum class IntegerOperation : uint8_t {
  kAdd,
  kSub,
  kMul,
  kDiv,
  kFloorDiv,
  kFloorMod,
  kPow,
  kMaximum,
  kMinimum,
  kSquaredDifference,
};

struct BinaryIntegerParams {
  Broadcast broadcast;
  IntegerOperation operation;
  DataType type;
  bool clamps;
  int32_t min;
  int32_t max;
};

// Both return Code::kDivisionByZero, and Code::kOutOfDomain for a negative power.
Code BinaryInt32(Step step);
Code BinaryInteger(Step step);  // For any integer type but uint64.

struct ExtremumParams {
  Broadcast broadcast;
  // The input that is greater as an unsigned number after an XOR with this wins. That serves both
  // directions, and signed and unsigned types.
  uint32_t flip;
};

Code Extremum8(Step step);
Code Extremum16(Step step);

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_BINARY_INTEGER_H_
