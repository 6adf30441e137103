#include "sprat/model/op_code.h"

namespace sprat {

const char* OpName(Op op) {
  static constexpr const char* kNames[] = {
#define SPRAT_OP_CODE(identifier, code, name) name,
#include "sprat/model/op_codes.inc"
#undef SPRAT_OP_CODE
  };
  const auto index = static_cast<uint32_t>(op);
  return index < sizeof(kNames) / sizeof(kNames[0]) ? kNames[index] : nullptr;
}

}  // namespace sprat
