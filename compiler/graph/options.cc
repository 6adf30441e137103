#include "compiler/graph/options.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "compiler/bytes.h"
#include "compiler/error.h"

namespace sprat {
namespace {

// How many slots past the known ones are searched for a newer field.
constexpr int kSpareSlots = 8;

template <typename Stored, typename Wide = int64_t>
std::vector<Wide> ReadList(const Table& table, int slot) {
  return ToVector<Wide>(table.GetVector<Stored>(slot));
}

OptionValue ReadValue(const Table& table, int slot, const OptionField& field) {
  switch (field.type) {
    case OptionType::kBool:
      return int64_t{table.GetBool(slot, field.fallback != 0) ? 1 : 0};
    case OptionType::kInt8:
      return int64_t{table.Get<int8_t>(slot, static_cast<int8_t>(field.fallback))};
    case OptionType::kInt32:
      return int64_t{table.Get<int32_t>(slot, field.fallback)};
    case OptionType::kInt64:
      return table.Get<int64_t>(slot, field.fallback);
    case OptionType::kFloat:
      return table.Get<float>(slot);
    case OptionType::kText:
      return std::string(table.GetName(slot).begin(), table.GetName(slot).end());
    case OptionType::kBoolList:
    case OptionType::kByteList:
      return ReadList<uint8_t>(table, slot);
    case OptionType::kInt32List:
      return ReadList<int32_t>(table, slot);
    case OptionType::kInt64List:
      return ReadList<int64_t>(table, slot);
    case OptionType::kFloatList:
      break;
  }
  return ReadList<float, float>(table, slot);
}

OptionValue DefaultValue(const OptionField& field) { return ReadValue(Table(), 0, field); }

std::string IntegerText(const OptionField& field, int64_t value) {
  if (field.type == OptionType::kBool || field.type == OptionType::kBoolList) {
    return value != 0 ? "true" : "false";
  }
  if (value >= 0 && value < std::ssize(field.enum_names)) return field.enum_names[value];
  return std::to_string(value);
}

}  // namespace

Options::Options(const OptionsLayout* layout) : layout_(layout), values_(fields().size()) {}

Options Options::Read(const OperatorView& op) {
  int tag = op.table.Get<uint8_t>(OperatorView::kOptionsType);
  Table table = op.options();
  if (tag == 0) {
    tag = op.table.Get<uint8_t>(OperatorView::kOptions2Type);
    if (tag == 0) return {};
    tag += kSecondUnion;
    table = op.table.GetTable(OperatorView::kOptions2);
  }
  Options options(FindOptionsLayoutByTag(tag));
  options.complete_ = options.layout_ != nullptr;
  const auto known = static_cast<int>(options.values_.size());
  for (int slot = 0; slot < known + kSpareSlots; ++slot) {
    if (!table.Has(slot)) continue;
    if (slot < known) {
      options.values_[slot] = ReadValue(table, slot, options.fields()[slot]);
    } else {
      options.complete_ = false;
    }
  }
  return options;
}

std::span<const OptionField> Options::fields() const {
  return layout_ != nullptr ? layout_->fields : std::span<const OptionField>();
}

OptionValue Options::Value(size_t field) const {
  return values_[field].value_or(DefaultValue(fields()[field]));
}

std::string Options::ToString(size_t field) const {
  const OptionValue value = Value(field);
  if (const auto* integer = std::get_if<int64_t>(&value)) {
    return IntegerText(fields()[field], *integer);
  }
  if (const auto* real = std::get_if<float>(&value)) return fmt::format("{}", *real);
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  if (const auto* reals = std::get_if<std::vector<float>>(&value)) {
    return fmt::format("[{}]", fmt::join(*reals, ", "));
  }
  std::vector<std::string> items;
  for (const int64_t item : std::get<std::vector<int64_t>>(value)) {
    items.push_back(IntegerText(fields()[field], item));
  }
  return fmt::format("[{}]", fmt::join(items, ", "));
}

bool Options::Has(std::string_view name) const {
  return std::ranges::any_of(fields(),
                             [&](const OptionField& field) { return field.name == name; });
}

size_t Options::IndexOf(std::string_view name) const {
  for (size_t i = 0; i < fields().size(); ++i) {
    if (fields()[i].name == name) return i;
  }
  throw Error(fmt::format("the operator has no option \"{}\"", name));
}

int64_t Options::GetInt(std::string_view name) const {
  const OptionValue value = Value(IndexOf(name));
  if (const auto* integer = std::get_if<int64_t>(&value)) return *integer;
  throw Error(fmt::format("option \"{}\" is not an integer", name));
}

std::string Options::GetText(std::string_view name) const { return ToString(IndexOf(name)); }

void Options::Set(std::string_view name, OptionValue value) {
  const size_t index = IndexOf(name);
  const OptionField& field = fields()[index];
  if (const auto* text = std::get_if<std::string>(&value);
      text != nullptr && !field.enum_names.empty()) {
    const auto found = std::ranges::find(field.enum_names, *text);
    if (found == field.enum_names.end()) {
      throw Error(fmt::format("option \"{}\" has no value \"{}\"", name, *text));
    }
    value = int64_t{found - field.enum_names.begin()};
  }
  if (field.type == OptionType::kFloat && std::holds_alternative<int64_t>(value)) {
    value = static_cast<float>(std::get<int64_t>(value));
  }
  if (value.index() != DefaultValue(field).index()) {
    throw Error(fmt::format("option \"{}\" takes another kind of value", name));
  }
  values_[index] = std::move(value);
}

}  // namespace sprat
