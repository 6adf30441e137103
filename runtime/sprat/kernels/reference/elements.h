// Access to the elements of a tensor whose bytes may overlap a tensor of another type, and whose
// 64-bit elements may be aligned to 4 bytes only.
#ifndef SPRAT_KERNELS_REFERENCE_ELEMENTS_H_
#define SPRAT_KERNELS_REFERENCE_ELEMENTS_H_

#include <stdint.h>

#include "sprat/base/config.h"

namespace sprat {

template <typename T>
SPRAT_INLINE T LoadElement(const void* array, int32_t index) {
  const void* element = static_cast<const uint8_t*>(array) + index * int32_t{sizeof(T)};
  T value;
  __builtin_memcpy(&value, __builtin_assume_aligned(element, sizeof(T) < 4 ? sizeof(T) : 4),
                   sizeof(T));
  return value;
}

template <typename T>
SPRAT_INLINE void StoreElement(void* array, int32_t index, T value) {
  void* element = static_cast<uint8_t*>(array) + index * int32_t{sizeof(T)};
  __builtin_memcpy(__builtin_assume_aligned(element, sizeof(T) < 4 ? sizeof(T) : 4), &value,
                   sizeof(T));
}

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_ELEMENTS_H_
