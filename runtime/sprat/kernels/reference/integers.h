// Elements of an integer type that is known only at run time. One loop then serves every type,
// which suits the kernels that are rare or short.
#ifndef SPRAT_KERNELS_REFERENCE_INTEGERS_H_
#define SPRAT_KERNELS_REFERENCE_INTEGERS_H_

#include <stdint.h>

#include "sprat/base/data_type.h"
#include "sprat/kernels/reference/elements.h"

namespace sprat {

// `Wide` is int32_t, which cuts wider values, or int64_t. A bool reads as 0 or 1.
template <typename Wide>
inline Wide LoadInteger(DataType type, const void* array, int32_t index) {
  switch (type) {
    case DataType::kBool:
      return LoadElement<uint8_t>(array, index) != 0 ? 1 : 0;
    case DataType::kInt8:
      return LoadElement<int8_t>(array, index);
    case DataType::kUint8:
      return LoadElement<uint8_t>(array, index);
    case DataType::kInt16:
      return LoadElement<int16_t>(array, index);
    case DataType::kUint16:
      return LoadElement<uint16_t>(array, index);
    case DataType::kInt32:
      return LoadElement<int32_t>(array, index);
    case DataType::kUint32:
      return static_cast<Wide>(LoadElement<uint32_t>(array, index));
    default:
      return static_cast<Wide>(LoadElement<int64_t>(array, index));
  }
}

// Keeps the low bits. A bool becomes 0 or 1.
template <typename Wide>
inline void StoreInteger(DataType type, void* array, int32_t index, Wide value) {
  switch (type) {
    case DataType::kBool:
      return StoreElement<uint8_t>(array, index, value != 0 ? 1 : 0);
    case DataType::kInt8:
    case DataType::kUint8:
      return StoreElement(array, index, static_cast<uint8_t>(value));
    case DataType::kInt16:
    case DataType::kUint16:
      return StoreElement(array, index, static_cast<uint16_t>(value));
    case DataType::kInt32:
    case DataType::kUint32:
      return StoreElement(array, index, static_cast<uint32_t>(value));
    default:
      return StoreElement<int64_t>(array, index, value);
  }
}

// XORed into the bytes of an 8-bit tensor, this puts them in unsigned order.
constexpr uint8_t OrderFlip(DataType type) { return type == DataType::kInt8 ? 0x80 : 0; }

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_INTEGERS_H_
