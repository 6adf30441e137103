// A FlexBuffer reader that cannot leave its buffer, for the options of custom operators:
//
//   const FlexValue options = FlexValue::Root(op.custom_options());
//   const int32_t shift = options["shift"].AsInt32(/*fallback=*/12);
//
// What is missing, damaged or of another kind reads as null. It copies and allocates nothing, so
// the bytes must outlive the values.
#ifndef SPRAT_MODEL_FLEXBUFFER_H_
#define SPRAT_MODEL_FLEXBUFFER_H_

#include <stdint.h>

#include "sprat/base/utility.h"

namespace sprat {

class FlexValue {
 public:
  enum class Kind : uint8_t { kNull, kBool, kInteger, kFloat, kString, kBlob, kVector, kMap };

  FlexValue() = default;
  // The buffer may be empty, and at any address.
  static FlexValue Root(Bytes buffer);

  Kind kind() const;
  bool present() const { return kind() != Kind::kNull; }

  // A bool or an integer, saturated. Anything else gives the fallback.
  int64_t AsInt64(int64_t fallback = 0) const;
  int32_t AsInt32(int32_t fallback = 0) const {
    return static_cast<int32_t>(Clamp<int64_t>(AsInt64(fallback), INT32_MIN, INT32_MAX));
  }
  bool AsBool(bool fallback = false) const { return AsInt64(fallback ? 1 : 0) != 0; }
  // A float, an integer or a bool. Anything else gives the fallback.
  float AsFloat(float fallback = 0) const;
  // A string or a blob. Anything else is empty.
  Bytes AsBytes() const;
  Name AsString() const {
    const Bytes bytes = AsBytes();
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
  }

  // The elements of a vector, or the values of a map in the order of their keys.
  uint32_t size() const;
  FlexValue At(uint32_t index) const;

  // For a map.
  Name KeyAt(uint32_t index) const { return Keys().At(index).AsString(); }
  FlexValue operator[](const char* key) const;

 private:
  // The value of `type` in a slot of `slot_bytes` at `at`. If the slot holds an offset, what it
  // leads to has fields of `child_bytes`.
  FlexValue Decode(uint32_t at, uint32_t slot_bytes, uint32_t type, uint32_t child_bytes) const;
  FlexValue Keys() const;
  // False if the field is not inside the buffer.
  bool Read(uint32_t at, uint32_t bytes, uint64_t* field) const;
  // The length before the data, or 0 if that many items of `item_bytes` do not fit.
  uint32_t Length(uint32_t item_bytes) const;

  Bytes buffer_;
  uint32_t position_ = 0;  // Of the scalar, or of the first element.
  uint8_t width_ = 1;      // Of the scalar, or of each element and of the length.
  uint8_t type_ = 0;       // The format's code.
};

}  // namespace sprat

#endif  // SPRAT_MODEL_FLEXBUFFER_H_
