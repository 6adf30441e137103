#include "compiler/graph/table_writer.h"

#include <algorithm>
#include <functional>

namespace sprat {

TableWriter& TableWriter::Child(int slot, FlatOffset child) {
  if (!child.IsNull()) fields_.push_back({slot, 0, child.o});
  return *this;
}

TableWriter& TableWriter::Text(int slot, const std::string& text) {
  return text.empty() ? *this : Child(slot, builder_.CreateString(text).Union());
}

FlatOffset TableWriter::Finish() {
  // Widest first, for the least padding.
  std::ranges::stable_sort(fields_, std::greater(),
                           [](const Field& field) { return field.bytes == 0 ? 4 : field.bytes; });
  const flatbuffers::uoffset_t start = builder_.StartTable();
  for (const Field& field : fields_) {
    const auto at =
        flatbuffers::FieldIndexToOffset(static_cast<flatbuffers::voffset_t>(field.slot));
    if (field.bytes == 0) {
      builder_.AddOffset(at, FlatOffset(static_cast<flatbuffers::uoffset_t>(field.bits)));
    } else if (field.bytes == 1) {
      builder_.AddElement(at, static_cast<uint8_t>(field.bits));
    } else if (field.bytes == 2) {
      builder_.AddElement(at, static_cast<uint16_t>(field.bits));
    } else if (field.bytes == 4) {
      builder_.AddElement(at, static_cast<uint32_t>(field.bits));
    } else {
      builder_.AddElement(at, field.bits);
    }
  }
  return {builder_.EndTable(start)};
}

}  // namespace sprat
