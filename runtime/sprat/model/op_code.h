#ifndef SPRAT_MODEL_OP_CODE_H_
#define SPRAT_MODEL_OP_CODE_H_

#include <stdint.h>

namespace sprat {

// A builtin operator. A model may hold codes that are not listed.
enum class Op : int32_t {
  kNone = -1,
#define SPRAT_OP_CODE(identifier, code, name) identifier = (code),
#include "sprat/model/op_codes.inc"
#undef SPRAT_OP_CODE
};

// The format's name for the operator, such as "CONV_2D"; null for a code that is not listed.
const char* OpName(Op op);

}  // namespace sprat

#endif  // SPRAT_MODEL_OP_CODE_H_
