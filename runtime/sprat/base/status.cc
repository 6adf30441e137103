#include "sprat/base/status.h"

#include "sprat/base/config.h"

namespace sprat {

SPRAT_COLD Status Failure(Code code, const char* text, int32_t first, int32_t second) {
  Status status;
  status.code = code;
  status.text = text;
  status.values[0] = first;
  status.values[1] = second;
  return status;
}

}  // namespace sprat
