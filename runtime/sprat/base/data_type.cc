#include "sprat/base/data_type.h"

namespace sprat {

uint32_t ElementBits(DataType type) {
  static constexpr uint8_t kBits[] = {32, 16, 32, 8,  64, 0, 8,  16, 64, 8, 64, 128,
                                      64, 0,  0,  32, 16, 4, 16, 2,  4,  8, 8};
  const auto index = static_cast<uint32_t>(type);
  return index < sizeof(kBits) ? kBits[index] : 0;
}

const char* DataTypeName(DataType type) {
  static constexpr const char* kNames[] = {
      "float32",  "float16",  "int32",     "uint8",         "int64",      "string",
      "bool",     "int16",    "complex64", "int8",          "float64",    "complex128",
      "uint64",   "resource", "variant",   "uint32",        "uint16",     "int4",
      "bfloat16", "int2",     "uint4",     "float8_e4m3fn", "float8_e5m2"};
  const auto index = static_cast<uint32_t>(type);
  return index < sizeof(kNames) / sizeof(kNames[0]) ? kNames[index] : "unknown";
}

IntRange RangeOf(DataType type) {
  switch (type) {
    case DataType::kInt4:
      return {-8, 7};
    case DataType::kInt8:
      return {INT8_MIN, INT8_MAX};
    case DataType::kUint8:
      return {0, UINT8_MAX};
    case DataType::kInt16:
      return {INT16_MIN, INT16_MAX};
    case DataType::kUint16:
      return {0, UINT16_MAX};
    default:
      return {INT32_MIN, INT32_MAX};
  }
}

}  // namespace sprat
