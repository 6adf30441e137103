// The element types that a registration takes.
#ifndef SPRAT_OPS_ELEMENTWISE_TYPE_SET_H_
#define SPRAT_OPS_ELEMENTWISE_TYPE_SET_H_

#include <stdint.h>

#include "sprat/base/data_type.h"

namespace sprat {

class TypeSet {
 public:
  // NOLINTNEXTLINE(google-explicit-constructor)
  constexpr TypeSet(DataType type)
      : bits_(static_cast<int>(type) < 32 ? 1U << static_cast<int>(type) : 0) {}

  constexpr bool Has(DataType type) const { return (bits_ & TypeSet(type).bits_) != 0; }
  constexpr TypeSet operator|(TypeSet other) const {
    other.bits_ |= bits_;
    return other;
  }

 private:
  uint32_t bits_;
};

inline constexpr TypeSet kByteTypes = TypeSet(DataType::kInt8) | DataType::kUint8;
inline constexpr TypeSet kQuantizedTypes = kByteTypes | DataType::kInt16;
inline constexpr TypeSet kIndexTypes = TypeSet(DataType::kInt32) | DataType::kInt64;
// All that kernels/reference/integers.h can hold, but bool.
inline constexpr TypeSet kIntegerTypes =
    kQuantizedTypes | kIndexTypes | DataType::kUint16 | DataType::kUint32;

}  // namespace sprat

#endif  // SPRAT_OPS_ELEMENTWISE_TYPE_SET_H_
