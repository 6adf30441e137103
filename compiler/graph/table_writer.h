// Builds a FlatBuffer table by slot number, with no generated code.
#ifndef COMPILER_GRAPH_TABLE_WRITER_H_
#define COMPILER_GRAPH_TABLE_WRITER_H_

#include <flatbuffers/flatbuffer_builder.h>

#include <cstdint>
#include <string>
#include <vector>

namespace sprat {

using FlatOffset = flatbuffers::Offset<void>;

// The library wants a table's children finished before the table begins. This holds the fields
// back until Finish, so that they can be given in any order.
class TableWriter {
 public:
  explicit TableWriter(flatbuffers::FlatBufferBuilder& builder) : builder_(builder) {}

  // Each leaves the field out if it is the fallback, null or empty.
  template <typename T>
  TableWriter& Scalar(int slot, T value, T fallback = T()) {
    return value == fallback ? *this : Always(slot, value);
  }
  TableWriter& Child(int slot, FlatOffset child);
  TableWriter& Text(int slot, const std::string& text);
  template <typename T>
  TableWriter& OptionalList(int slot, const std::vector<T>& list) {
    return list.empty() ? *this : List(slot, list);
  }

  // These two always write the field.
  template <typename T>
  TableWriter& Always(int slot, T value) {
    Field& field = fields_.emplace_back(Field{slot, sizeof(T)});
    std::memcpy(&field.bits, &value, sizeof(T));
    return *this;
  }
  template <typename T>
  TableWriter& List(int slot, const std::vector<T>& list) {
    return Child(slot, builder_.CreateVector(list).Union());
  }

  FlatOffset Finish();

 private:
  struct Field {
    int slot;
    size_t bytes;  // 0 for a child.
    uint64_t bits = 0;
  };

  flatbuffers::FlatBufferBuilder& builder_;
  std::vector<Field> fields_;
};

}  // namespace sprat

#endif  // COMPILER_GRAPH_TABLE_WRITER_H_
