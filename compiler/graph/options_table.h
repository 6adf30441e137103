// What the options of every builtin operator look like in a .tflite file, as data.
#ifndef COMPILER_GRAPH_OPTIONS_TABLE_H_
#define COMPILER_GRAPH_OPTIONS_TABLE_H_

#include <cstdint>
#include <span>

#include "sprat/model/op_code.h"

namespace sprat {

enum class OptionType : uint8_t {
  kBool,
  kInt8,
  kInt32,
  kInt64,
  kFloat,
  kText,
  kBoolList,
  kByteList,
  kInt32List,
  kInt64List,
  kFloatList,
};

struct OptionField {
  const char* name;
  OptionType type = OptionType::kInt32;
  int32_t fallback = 0;                     // The value of an absent scalar.
  std::span<const char* const> enum_names;  // By value; empty unless the field is an enum.
  bool is_subgraph = false;                 // The value, or each one, is a subgraph's index.
};

// An operator has two unions for options. Tags from this one up stand for those of the second.
inline constexpr int kSecondUnion = 256;

struct OptionsLayout {
  Op op;
  int tag;
  std::span<const OptionField> fields;  // In the order of their slots.
};

// A row for each operator that has an options table, even an empty one.
std::span<const OptionsLayout> AllOptionsLayouts();

// Both return null if there is none.
const OptionsLayout* FindOptionsLayout(Op op);
const OptionsLayout* FindOptionsLayoutByTag(int tag);

}  // namespace sprat

#endif  // COMPILER_GRAPH_OPTIONS_TABLE_H_
