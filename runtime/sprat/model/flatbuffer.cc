#include "sprat/model/flatbuffer.h"

#include "sprat/base/config.h"
#include "sprat/base/limits.h"

namespace sprat {

SPRAT_COLD Table Table::Root(Bytes buffer) {
  Table file;
  file.data_ = buffer.data();
  file.size_ = static_cast<uint32_t>(Min<size_t>(buffer.size(), kMaxModelBytes));
  return file.TableAt(file.size_ >= 8 ? file.Follow(0) : 0);
}

SPRAT_COLD uint32_t Table::Follow(uint32_t at) const {
  const auto distance = LoadUnaligned<uint32_t>(data_ + at);
  const bool inside = distance <= size_ - 4 - at && (at + distance) % 4 == 0;
  return inside && distance != 0 ? at + distance : 0;
}

// Checks the vtable once, so that FieldOffset need not.
SPRAT_COLD Table Table::TableAt(uint32_t position) const {
  Table table = *this;
  table.position_ = kBroken;
  if (position == 0) return table;
  const uint32_t vtable = position - LoadUnaligned<uint32_t>(data_ + position);
  if (vtable > size_ - 4) return table;
  const uint32_t vtable_bytes = LoadUnaligned<uint16_t>(data_ + vtable, 0);
  const uint32_t table_bytes = LoadUnaligned<uint16_t>(data_ + vtable, 1);
  if (vtable_bytes >= 4 && vtable_bytes <= size_ - vtable && table_bytes <= size_ - position) {
    table.position_ = position;
  }
  return table;
}

SPRAT_COLD uint32_t Table::FieldOffset(int field) const {
  if (!present()) return 0;
  const uint8_t* vtable = data_ + (position_ - LoadUnaligned<uint32_t>(data_ + position_));
  const uint32_t entry = 2 + static_cast<uint32_t>(field);
  return entry < LoadUnaligned<uint16_t>(vtable) / 2U ? LoadUnaligned<uint16_t>(vtable, entry) : 0;
}

SPRAT_COLD uint32_t Table::FindField(int field, uint32_t bytes) const {
  const uint32_t offset = FieldOffset(field);
  return offset != 0 && offset + bytes <= size_ - position_ ? position_ + offset : 0;
}

SPRAT_COLD Vector<uint8_t> Table::FindVector(int field, uint32_t element_bytes) const {
  const uint32_t at = FindField(field, 4);
  const uint32_t start = at != 0 ? Follow(at) : 0;
  if (start == 0) return {};
  const auto count = LoadUnaligned<uint32_t>(data_ + start);
  if (count > (size_ - start - 4) / element_bytes) return {};
  return {data_ + start + 4, count};
}

SPRAT_COLD bool Table::VectorIsSound(int field, uint32_t element_bytes) const {
  return FieldOffset(field) == 0 || FindVector(field, element_bytes).data() != nullptr;
}

SPRAT_COLD Bytes Table::GetBytes(int field) const {
  const Vector<uint8_t> found = FindVector(field, 1);
  return {static_cast<const uint8_t*>(found.data()), found.size()};
}

SPRAT_COLD Name Table::GetName(int field) const {
  const Vector<uint8_t> found = FindVector(field, 1);
  return {static_cast<const char*>(found.data()), found.size()};
}

SPRAT_COLD Table Table::GetTable(int field) const {
  if (FieldOffset(field) == 0) return {};
  const uint32_t at = FindField(field, 4);
  return TableAt(at != 0 ? Follow(at) : 0);
}

SPRAT_COLD Table Table::GetElement(int field, uint32_t index) const {
  const Vector<uint8_t> found = FindVector(field, 4);
  if (index >= found.size()) return {};
  const auto start = static_cast<uint32_t>(static_cast<const uint8_t*>(found.data()) - data_);
  return TableAt(Follow(start + 4 * index));
}

}  // namespace sprat
