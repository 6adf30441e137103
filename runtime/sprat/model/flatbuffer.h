// A FlatBuffer reader that cannot leave its buffer. Every access checks its bounds; one that fails
// reads as an absent field and is flagged as broken. It knows no schema and allocates nothing.
#ifndef SPRAT_MODEL_FLATBUFFER_H_
#define SPRAT_MODEL_FLATBUFFER_H_

#include <stdint.h>

#include "sprat/base/utility.h"

namespace sprat {

// A vector of scalars whose bytes are known to lie inside the buffer.
template <typename T>
class Vector {
 public:
  Vector() = default;
  Vector(const void* data, uint32_t size) : data_(data), size_(size) {}

  uint32_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  const void* data() const { return data_; }
  // `index` must be below size().
  T operator[](uint32_t index) const { return LoadUnaligned<T>(data_, index); }

 private:
  const void* data_ = nullptr;
  uint32_t size_ = 0;
};

// Fields are named by their position in the schema's table; a union takes two positions.
class Table {
 public:
  // An absent table: every field has its default.
  Table() = default;
  static Table Root(Bytes buffer);

  bool present() const { return position_ > kBroken; }
  bool broken() const { return position_ == kBroken; }
  bool Has(int field) const { return FindField(field, 1) != 0; }

  // For integers, floats and enums. Use GetBool for a bool.
  template <typename T>
  T Get(int field, T fallback = T()) const {
    const uint32_t at = FindField(field, sizeof(T));
    return at != 0 ? LoadUnaligned<T>(data_ + at) : fallback;
  }
  bool GetBool(int field, bool fallback = false) const {
    return Get<uint8_t>(field, fallback ? 1 : 0) != 0;
  }

  template <typename T>
  Vector<T> GetVector(int field) const {
    const Vector<uint8_t> found = FindVector(field, sizeof(T));
    return {found.data(), found.size()};
  }
  Bytes GetBytes(int field) const;
  Name GetName(int field) const;
  Table GetTable(int field) const;

  // For a vector of tables. An index past the end gives an absent table.
  uint32_t Count(int field) const { return FindVector(field, 4).size(); }
  Table GetElement(int field, uint32_t index) const;

  // Whether the field is absent or a vector that lies inside the buffer.
  bool VectorIsSound(int field, uint32_t element_bytes) const;

 private:
  static constexpr uint32_t kBroken = 1;

  // Each returns a position in the buffer, or 0.
  uint32_t FindField(int field, uint32_t bytes) const;
  uint32_t Follow(uint32_t at) const;

  // The size counts elements of `element_bytes`. The data is null if there is no sound vector.
  Vector<uint8_t> FindVector(int field, uint32_t element_bytes) const;
  Table TableAt(uint32_t position) const;
  uint32_t FieldOffset(int field) const;

  const uint8_t* data_ = nullptr;
  uint32_t size_ = 0;
  uint32_t position_ = 0;
};

}  // namespace sprat

#endif  // SPRAT_MODEL_FLATBUFFER_H_
