#ifndef SPRAT_OPS_REGISTRATION_H_
#define SPRAT_OPS_REGISTRATION_H_

#include <stdint.h>

#include "sprat/model/op_code.h"

namespace sprat {

class OpContext;

using PrepareFunction = bool (*)(OpContext&);

inline constexpr int32_t kAnyVersion = INT32_MAX;

// One way to run an operator. Referring to it links its prepare and the kernels that it may pick.
struct Registration {
  constexpr Registration ForVersions(int32_t first, int32_t last) const {
    Registration copy = *this;
    copy.min_version = first;
    copy.max_version = last;
    return copy;
  }

  Op code = Op::kNone;
  const char* custom_name = nullptr;  // With Op::kCustom. Must outlive the load.
  PrepareFunction prepare = nullptr;
  const void* user_data = nullptr;
  int32_t min_version = 0;
  int32_t max_version = kAnyVersion;
};

}  // namespace sprat

#endif  // SPRAT_OPS_REGISTRATION_H_
