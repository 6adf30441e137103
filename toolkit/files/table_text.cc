#include "toolkit/files/table_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "compiler/error.h"
#include "toolkit/text/lines.h"

namespace sprat {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr std::string_view kMarks = " \t;,|\"";

bool IsNumber(std::string_view word) { return ToNumber(word).has_value(); }

void ReplaceAll(std::string& text, std::string_view from, std::string_view to) {
  std::string result;
  size_t done = 0;
  for (size_t at = 0; (at = text.find(from, done)) != kNone; done = at + from.size()) {
    result.append(text, done, at - done).append(to);
  }
  text = result.append(text, done);
}

// Without a comment, a serial monitor's time stamp, or the brackets of a printed list.
std::string Cleaned(std::string_view line) {
  if (Trim(line).starts_with("# ") || Trim(line).starts_with("//")) return "";
  const size_t stamp_end = line.starts_with('[') ? line.find(']') : line.find("->");
  if (stamp_end != kNone && line.find(':') < stamp_end) {
    line.remove_prefix(stamp_end + (line[stamp_end] == ']' ? 1 : 2));
  }
  std::string text(line);
  std::ranges::replace_if(
      text, [](char c) { return c == '[' || c == ']' || c == '{' || c == '}'; }, ' ');
  ReplaceAll(text, "\u2212", "-");
  ReplaceAll(text, "\u00a0", " ");
  text.erase(text.find_last_not_of(" \t;,|") + 1);
  return text.substr(std::min(text.find_first_not_of(' '), text.size()));
}

// "x:1, y=2" becomes "1, 2".
std::string WithoutNames(std::string_view line) {
  std::string text;
  size_t word = 0;
  for (const char c : line) {
    if ((c == ':' || c == '=') && std::isalpha(static_cast<unsigned char>(text[word])) != 0) {
      text.erase(word);
      continue;
    }
    text += c;
    if (kMarks.find(c) != kNone) word = text.size();
  }
  return std::string(Trim(text));
}

// Whether an unquoted comma stands where a decimal mark cannot.
bool HasSeparatingComma(const TableLine& line) {
  const std::vector<std::string_view> pieces = Cells(line.text, ',');
  for (size_t i = 1; i < pieces.size(); ++i) {
    const std::string_view before = pieces[i - 1];
    if (before.empty() || pieces[i].empty() || !IsDigit(before.back()) || !IsDigit(pieces[i][0]) ||
        before.find_first_of(".xX") != kNone || pieces[i].find('.') != kNone ||
        (i > 1 && before.find_first_of(" \t") == kNone)) {
      return true;
    }
  }
  return false;
}

// "1,5" on each line is one column of decimals, or two of whole numbers.
bool IsOneColumn(std::span<const TableLine> rows, const PortInfo& port) {
  const auto has_comma = [](const TableLine& row) { return row.text.find(',') != kNone; };
  if (!std::ranges::all_of(rows, has_comma)) return true;
  if (std::ssize(rows) % std::max<int64_t>(Product(port.shape), 1) != 0) return false;
  throw Error(
      fmt::format("line {}: {} may be one number or two; give --decimal comma for one, or "
                  "--decimal point for two",
                  rows[0].number, Excerpt(rows[0].text)));
}

// As 1,234 does, and 0,234 and 1,23 do not.
bool MayGroupThousands(std::string_view cell) {
  cell = Trim(cell, " \t\"+-");
  const size_t comma = cell.find(',');
  return comma >= 1 && comma <= 3 && cell.size() == comma + 4 && cell[0] != '0';
}

bool HasDecimalCommas(std::span<const TableLine> rows, char separator) {
  std::string doubt;
  for (const TableLine& row : rows) {
    for (const std::string_view cell : Cells(row.text, separator)) {
      if (cell.find(',') == kNone) continue;
      if (cell.find('.') != kNone) {
        throw Error(fmt::format("line {}: {} has a thousands separator; save the file without them",
                                row.number, Excerpt(CellText(cell))));
      }
      if (!MayGroupThousands(cell)) return true;
      if (doubt.empty()) doubt = fmt::format("line {}: the comma in {}", row.number, Excerpt(cell));
    }
  }
  if (doubt.empty()) return false;
  throw Error(doubt +
              " may mark decimals or thousands; give --decimal comma, or save the file "
              "without thousands separators");
}

}  // namespace

std::vector<std::string_view> TableLine::Words() const { return SplitWords(text, kMarks); }

bool TableLine::IsNumeric() const {
  const std::vector<std::string_view> words = Words();
  return !words.empty() && std::ranges::all_of(words, IsNumber);
}

bool TableLine::HasNumber() const { return std::ranges::any_of(Words(), IsNumber); }

std::vector<TableLine> ContentLines(std::string_view text) {
  std::vector<TableLine> lines;
  size_t number = 0;
  for (const std::string_view raw : SplitLines(text)) {
    TableLine line{++number, Cleaned(raw)};
    if (!Trim(line.text, kMarks).empty()) lines.push_back(std::move(line));
  }
  // In a file that has bare numbers, "rate: 100" is a title instead.
  if (std::ranges::none_of(lines, &TableLine::IsNumeric)) {
    for (TableLine& line : lines) line.text = WithoutNames(line.text);
  }
  return lines;
}

char FindSeparator(std::span<const TableLine> rows, const PortInfo& port,
                   const InputOptions& options) {
  const auto splits = [&](char separator) {
    return std::ranges::any_of(
        rows, [&](const TableLine& row) { return Cells(row.text, separator).size() > 1; });
  };
  if (splits(';')) return ';';
  if (splits('|')) return '|';
  if (std::ranges::any_of(rows, HasSeparatingComma)) return ',';
  if (splits('\t')) return '\t';
  if (splits(' ') || !splits(',')) return ' ';
  const bool one_column =
      options.decimal ? options.decimal == DecimalMark::kComma : IsOneColumn(rows, port);
  return one_column ? ' ' : ',';
}

Dialect FindDialect(std::span<const TableLine> rows, const PortInfo& port,
                    const InputOptions& options) {
  const char separator = FindSeparator(rows, port, options);
  return {separator, options.decimal ? options.decimal == DecimalMark::kComma
                                     : HasDecimalCommas(rows, separator)};
}

std::vector<std::string_view> Cells(std::string_view line, char separator) {
  if (separator == ' ') return SplitWords(line, " \t");
  std::vector<std::string_view> cells;
  bool quoted = false;
  size_t start = 0;
  for (size_t i = 0; i <= line.size(); ++i) {
    if (i < line.size() && line[i] == '"') quoted = !quoted;
    if (i < line.size() && (quoted || line[i] != separator)) continue;
    cells.push_back(line.substr(start, i - start));
    start = i + 1;
  }
  return cells;
}

std::string_view CellText(std::string_view cell) { return Trim(cell, " \t\""); }

std::optional<double> CellValue(std::string_view cell, const Dialect& dialect) {
  std::string text(CellText(cell));
  if (dialect.decimal_comma) {
    if (text.find('.') != kNone) return std::nullopt;
    std::ranges::replace(text, ',', '.');
  }
  return ToNumber(text);
}

}  // namespace sprat
