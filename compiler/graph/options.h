// The builtin options of one operator, by name.
#ifndef COMPILER_GRAPH_OPTIONS_H_
#define COMPILER_GRAPH_OPTIONS_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "compiler/graph/options_table.h"
#include "sprat/model/model.h"

namespace sprat {

// Booleans and enums are integers.
using OptionValue =
    std::variant<int64_t, float, std::string, std::vector<int64_t>, std::vector<float>>;

// A name that the operator lacks, or a value of the wrong kind, throws Error.
class Options {
 public:
  // No table at all.
  Options() = default;
  // The operator's table, with every field absent.
  explicit Options(Op op) : Options(FindOptionsLayout(op)) {}
  // Never fails: a table that is unknown reads as none. See complete().
  static Options Read(const OperatorView& op);

  // Null without a table.
  const OptionsLayout* layout() const { return layout_; }
  std::span<const OptionField> fields() const;
  // False if the file holds a table or field that is newer than options_table.cc.
  bool complete() const { return complete_; }

  // By position in fields(). An absent field has its default.
  bool IsSet(size_t field) const { return values_[field].has_value(); }
  OptionValue Value(size_t field) const;
  // For a person: "SAME", "true", "0.5", "[1, 2]". Text from the model is not escaped.
  std::string ToString(size_t field) const;

  bool Has(std::string_view name) const;
  int64_t GetInt(std::string_view name) const;
  std::string GetText(std::string_view name) const;
  // An enum also takes its name, and a float an integer.
  void Set(std::string_view name, OptionValue value);

  bool operator==(const Options& other) const = default;

 private:
  explicit Options(const OptionsLayout* layout);
  size_t IndexOf(std::string_view name) const;

  const OptionsLayout* layout_ = nullptr;
  std::vector<std::optional<OptionValue>> values_;
  bool complete_ = true;
};

}  // namespace sprat

#endif  // COMPILER_GRAPH_OPTIONS_H_
