// Plain data in the shape of JSON. nlohmann/json reads and writes the text, behind this header
// because it costs every file that includes it several seconds.
#ifndef TOOLKIT_TEXT_JSON_H_
#define TOOLKIT_TEXT_JSON_H_

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace sprat {

// NOLINTBEGIN(google-explicit-constructor): values convert as they do in JSON.
class Json {
 public:
  using List = std::vector<Json>;
  using Object = std::vector<std::pair<std::string, Json>>;  // Keeps its order.
  using Value = std::variant<std::nullptr_t, bool, int64_t, double, std::string, List, Object>;

  Json();  // Null.
  Json(bool value);
  Json(int64_t value);
  template <std::integral T>
  Json(T value) : Json(static_cast<int64_t>(value)) {}
  Json(float value);  // Keeps the shortest decimal form: 0.1, not 0.10000000149.
  Json(double value);
  Json(const char* value);
  Json(std::string value);
  Json(List value);
  Json(Object value);
  template <typename T>
  Json(const std::optional<T>& value) : Json(value ? Json(*value) : Json()) {}
  Json(const Json& other);
  Json(Json&& other) noexcept;
  Json& operator=(Json other) noexcept;
  ~Json();

  // Converts each item, through its ToJson if it is not a plain value.
  template <typename Range>
  static Json ListOf(const Range& items) {
    List list;
    for (const auto& item : items) {
      if constexpr (std::convertible_to<decltype(item), Json>) {
        list.emplace_back(item);
      } else {
        list.push_back(ToJson(item));
      }
    }
    return list;
  }

  // Throws an Error that gives the line and column.
  static Json Parse(std::string_view text);
  // Ends in a newline. Invalid UTF-8 becomes U+FFFD, and a number that is not finite, null.
  std::string Dump(bool indent = true) const;

  // Adds or replaces a member. Null becomes an object first.
  Json& Set(const std::string& key, Json member);
  // Null if this is no object or has no such member.
  const Json* Find(std::string_view key) const;

  const Value& value() const { return value_; }
  bool is_text() const { return std::holds_alternative<std::string>(value_); }
  bool is_object() const { return std::holds_alternative<Object>(value_); }
  // Each throws an Error if the value is of another kind.
  double number() const;
  const std::string& text() const;
  const List& list() const;
  const Object& object() const;

 private:
  Value value_;
};
// NOLINTEND(google-explicit-constructor)

}  // namespace sprat

#endif  // TOOLKIT_TEXT_JSON_H_
