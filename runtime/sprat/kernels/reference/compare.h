// Comparisons, logic and selection. A bool is a byte; any but zero is true, and results are 0 or 1.
#ifndef SPRAT_KERNELS_REFERENCE_COMPARE_H_
#define SPRAT_KERNELS_REFERENCE_COMPARE_H_

#include <stdint.h>

#include "sprat/base/data_type.h"
#include "sprat/kernels/reference/add.h"
#include "sprat/kernels/reference/broadcast.h"
#include "sprat/kernels/reference/unary.h"

namespace sprat {

// How two values can compare. An operator is the set of outcomes for which it gives true.
enum Outcome : uint8_t { kIsLess = 1, kIsEqual = 2, kIsGreater = 4, kIsUnordered = 8 };

struct CompareParams {
  Broadcast broadcast;
  uint8_t outcomes;
  DataType type;
};

Code CompareFloat(Step step);
Code CompareInteger(Step step);

struct CompareQuantizedParams {
  Broadcast broadcast;
  uint8_t outcomes;
  InputStage a;
  InputStage b;
};

Code CompareInt8(Step step);
Code CompareUint8(Step step);
Code CompareInt16(Step step);

// These two take BroadcastParams.
Code LogicalAnd(Step step);
Code LogicalOr(Step step);
Code LogicalNot(Step step);  // Takes UnaryParams.

// The inputs are the condition, the values where it holds, and the values where it does not.
struct SelectParams {
  Broadcast broadcast;
  int32_t element_bytes;  // 1, 2, 4 or 8.
};

Code SelectElements(Step step);

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_COMPARE_H_
