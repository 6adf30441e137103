#include "toolkit/files/c_array.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <utility>

#include "compiler/error.h"
#include "toolkit/text/lines.h"

namespace sprat {
namespace {

bool IsWordCharacter(unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '.'; }
bool IsHex(std::string_view token) { return token.starts_with("0x") || token.starts_with("0X"); }

// Gives words, numbers, string literals and single marks, without comments and directives.
class Lexer {
 public:
  explicit Lexer(std::string_view source) : rest_(source) {}

  // Empty at the end.
  std::string_view Next() {
    while (const size_t length = IgnoredLength()) Take(length);
    return Take(TokenLength());
  }
  size_t line() const { return line_; }

 private:
  std::string_view Take(size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    line_ += std::ranges::count(taken, '\n');
    return taken;
  }

  size_t IgnoredLength() const {
    if (rest_.starts_with("//") || rest_.starts_with('#')) return rest_.find_first_of("\r\n");
    if (rest_.starts_with("/*")) return std::min(rest_.find("*/", 2), rest_.size()) + 2;
    return rest_.empty() ? 0 : rest_.find_first_not_of(" \t\r\n\f\\");
  }

  size_t TokenLength() const {
    if (rest_.empty()) return 0;
    size_t end = 1;
    if (rest_[0] == '"') {
      while (end < rest_.size() && rest_[end] != '"') end += rest_[end] == '\\' ? 2 : 1;
      return end + 1;
    }
    if (!IsWordCharacter(rest_[0])) return 1;
    const bool decimal = (IsDigit(rest_[0]) || rest_[0] == '.') && !IsHex(rest_);
    for (; end < rest_.size(); ++end) {
      const bool exponent_sign = decimal && (rest_[end] == '-' || rest_[end] == '+') &&
                                 (rest_[end - 1] == 'e' || rest_[end - 1] == 'E');
      if (!IsWordCharacter(rest_[end]) && !exponent_sign) break;
    }
    return end;
  }

  std::string_view rest_;
  size_t line_ = 1;
};

std::optional<double> LiteralValue(std::string_view token) {
  if (!IsDigit(token[0]) && token[0] != '.') return std::nullopt;
  token = token.substr(0, token.find_last_not_of(IsHex(token) ? "uUlL" : "uUlLfF") + 1);
  if (!token.starts_with('0') || token.find_first_not_of("01234567") != std::string_view::npos) {
    return ToNumber(token);
  }
  uint32_t octal = 0;
  const auto result = std::from_chars(token.data(), token.data() + token.size(), octal, 8);
  return result.ec == std::errc() ? std::optional<double>(octal) : std::nullopt;
}

void AppendString(std::string_view literal, std::vector<double>& values) {
  constexpr std::string_view kLetters = "abfnrtv";
  constexpr std::string_view kControls = "\a\b\f\n\r\t\v";
  const char* end = literal.data() + literal.size() - 1;
  for (const char* at = literal.data() + 1; at < end;) {
    uint32_t value = static_cast<uint8_t>(*at++);
    if (value == '\\' && at < end) {
      if (*at == 'x') {
        at = std::from_chars(at + 1, end, value, 16).ptr;
      } else if (IsDigit(*at)) {
        at = std::from_chars(at, at + std::min<ptrdiff_t>(3, end - at), value, 8).ptr;
      } else {
        const size_t letter = kLetters.find(*at);
        value = static_cast<uint8_t>(letter == std::string_view::npos ? *at : kControls[letter]);
        ++at;
      }
    }
    values.push_back(value);
  }
}

// Reads from after the opening brace to the matching one.
void ReadList(Lexer& lexer, CArray& array) {
  double sign = 1;
  bool after_value = false;
  for (size_t depth = 1; depth > 0;) {
    const std::string_view token = lexer.Next();
    if (token.empty()) {
      array.problem = "the file ends before its closing brace";
      return;
    }
    if (token == "{" || token == "}" || token == ",") {
      if (token == "{") ++depth;
      if (token == "}") --depth;
      after_value = false;
    } else if (!after_value && (token == "-" || token == "+")) {
      if (token == "-") sign = -sign;
    } else if (const auto value = LiteralValue(token); value && !after_value) {
      array.values.push_back(std::exchange(sign, 1) * *value);
      array.is_dump |= IsHex(token);
      after_value = true;
    } else if (array.problem.empty()) {
      array.problem = fmt::format("line {} has {} where a plain number or a comma should be",
                                  lexer.line(), Excerpt(token));
    }
  }
}

std::optional<DataType> DeclaredType(const std::vector<std::string_view>& words) {
  constexpr std::pair<std::string_view, DataType> kTypes[] = {
      {"int8_t", DataType::kInt8},   {"uint8_t", DataType::kUint8},
      {"int16_t", DataType::kInt16}, {"uint16_t", DataType::kUint16},
      {"float", DataType::kFloat32}, {"double", DataType::kFloat64}};
  const auto has = [&](std::string_view word) { return std::ranges::count(words, word) > 0; };
  if (has("char")) return has("signed") ? DataType::kInt8 : DataType::kUint8;
  for (const auto& [word, type] : kTypes) {
    if (has(word)) return type;
  }
  return std::nullopt;
}

// The word before the first bracket that opens no [[attribute]], or that names a std::array.
std::string_view DeclaredName(const std::vector<std::string_view>& words) {
  for (size_t i = 1; i + 1 < words.size(); ++i) {
    if (words[i] == "[" && words[i + 1] != "[" && IsWordCharacter(words[i - 1][0])) {
      return words[i - 1];
    }
  }
  const bool is_template = words.size() > 2 && words[words.size() - 2] == ">";
  return is_template ? words.back() : std::string_view();
}

}  // namespace

std::string CArray::ToBytes() const {
  std::string bytes;
  for (const double value : values) {
    if (value < -128 || value > 255 || value != std::trunc(value)) {
      throw Error(fmt::format("value {} of array {} is {}, which is not a byte", bytes.size() + 1,
                              Excerpt(name), value));
    }
    bytes += static_cast<char>(static_cast<int>(value));
  }
  return bytes;
}

std::vector<CArray> FindCArrays(std::string_view source) {
  std::vector<CArray> arrays;
  std::vector<std::string_view> words;  // Of the declaration so far.
  Lexer lexer(source);
  for (std::string_view token; !(token = lexer.Next()).empty();) {
    if (token != ";" && token != "{" && token != "}" && token != "=") {
      words.push_back(token);
      continue;
    }
    CArray array{std::string(DeclaredName(words)), DeclaredType(words)};
    words.clear();
    if (token == "=") token = lexer.Next();
    if (array.name.empty()) continue;
    if (token == "{") ReadList(lexer, array);
    for (; token.starts_with('"'); token = lexer.Next()) {
      AppendString(token, array.values);
      array.is_dump = true;
    }
    if (!array.values.empty()) arrays.push_back(std::move(array));
  }
  return arrays;
}

}  // namespace sprat
