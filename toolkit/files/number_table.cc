#include "toolkit/files/number_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <span>

#include "compiler/error.h"
#include "toolkit/data/convert.h"
#include "toolkit/text/lines.h"
#include "toolkit/text/names.h"

namespace sprat {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr std::string_view kMarks = " \t;,|\"";

struct Line {
  size_t number;
  std::string text;
};

struct Dialect {
  char separator = ' ';  // A space stands for any run of blanks.
  bool decimal_comma = false;
};

bool IsDigit(char c) { return c >= '0' && c <= '9'; }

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

bool IsNumber(std::string_view word) { return ToNumber(word).has_value(); }
bool IsNumeric(const Line& line) {
  const auto words = SplitWords(line.text, kMarks);
  return !words.empty() && std::ranges::all_of(words, IsNumber);
}
bool HasNumber(const Line& line) {
  return std::ranges::any_of(SplitWords(line.text, kMarks), IsNumber);
}

std::vector<Line> ContentLines(std::string_view text) {
  std::vector<Line> lines;
  size_t number = 0;
  for (const std::string_view raw : SplitLines(text)) {
    Line line{++number, Cleaned(raw)};
    if (!Trim(line.text, kMarks).empty()) lines.push_back(std::move(line));
  }
  // In a file that has bare numbers, "rate: 100" is a title instead.
  if (std::ranges::none_of(lines, IsNumeric)) {
    for (Line& line : lines) line.text = WithoutNames(line.text);
  }
  return lines;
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

std::optional<double> CellValue(std::string_view cell, const Dialect& dialect) {
  std::string text(Trim(cell, " \t\""));
  if (dialect.decimal_comma) {
    if (text.find('.') != kNone) return std::nullopt;
    std::ranges::replace(text, ',', '.');
  }
  return ToNumber(text);
}

// Whether an unquoted comma stands where a decimal mark cannot.
bool HasSeparatingComma(const Line& line) {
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
bool IsOneColumn(std::span<const Line> rows, const PortInfo& port) {
  const auto has_comma = [](const Line& row) { return row.text.find(',') != kNone; };
  if (!std::ranges::all_of(rows, has_comma)) return true;
  if (std::ssize(rows) % std::max<int64_t>(Product(port.shape), 1) != 0) return false;
  throw Error(
      fmt::format("line {}: {} may be one number or two; give --decimal comma for one, or "
                  "--decimal point for two",
                  rows[0].number, Excerpt(rows[0].text)));
}

char FindSeparator(std::span<const Line> rows, const PortInfo& port, const InputOptions& options) {
  const auto splits = [&](char separator) {
    return std::ranges::any_of(
        rows, [&](const Line& row) { return Cells(row.text, separator).size() > 1; });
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

// As 1,234 does, and 0,234 and 1,23 do not.
bool MayGroupThousands(std::string_view cell) {
  cell = Trim(cell, " \t\"+-");
  const size_t comma = cell.find(',');
  return comma >= 1 && comma <= 3 && cell.size() == comma + 4 && cell[0] != '0';
}

bool HasDecimalCommas(std::span<const Line> rows, char separator) {
  std::string doubt;
  for (const Line& row : rows) {
    for (const std::string_view cell : Cells(row.text, separator)) {
      if (cell.find(',') == kNone) continue;
      if (cell.find('.') != kNone) {
        throw Error(fmt::format("line {}: {} has a thousands separator; save the file without them",
                                row.number, Excerpt(Trim(cell, " \t\""))));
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

Dialect FindDialect(std::span<const Line> rows, const PortInfo& port, const InputOptions& options) {
  const char separator = FindSeparator(rows, port, options);
  return {separator, options.decimal ? options.decimal == DecimalMark::kComma
                                     : HasDecimalCommas(rows, separator)};
}

struct Row {
  size_t line;
  std::vector<double> values;
};

Row ParseRow(const Line& line, const Dialect& dialect) {
  Row row{line.number};
  for (const std::string_view cell : Cells(line.text, dialect.separator)) {
    const std::optional<double> value = CellValue(cell, dialect);
    if (!value) {
      const std::string_view text = Trim(cell, " \t\"");
      throw Error(fmt::format(
          "line {}, column {}: {}{}", line.number, row.values.size() + 1,
          text.empty() ? "the cell is empty" : Excerpt(text) + " is not a number",
          dialect.decimal_comma && text.find('.') != kNone ? " in a file with decimal commas"
                                                           : ""));
    }
    row.values.push_back(*value);
  }
  return row;
}

// What a spreadsheet or a data frame writes where a number is missing.
bool IsMissingValue(std::string_view text) {
  const std::string word = Lowercase(std::string(Trim(text, "\"#")));
  return word == "na" || word == "n/a" || word == "null" ||
         (text.starts_with('#') && (text.ends_with('!') || text.ends_with('?')));
}

// Drops the lines around the numbers, but keeps a row with a bad cell so that it is reported.
std::span<const Line> Body(std::span<const Line> lines, const Dialect& dialect) {
  const size_t columns =
      Cells(std::ranges::find_if(lines, IsNumeric)->text, dialect.separator).size();
  const auto is_row = [&](const Line& line) {
    const auto cells = Cells(line.text, dialect.separator);
    const auto numbers = static_cast<size_t>(std::ranges::count_if(
        cells, [&](std::string_view cell) { return CellValue(cell, dialect).has_value(); }));
    const std::string_view start = Trim(line.text, "\"+-.");
    const bool spoilt_number =
        columns == 1 && ((!start.empty() && IsDigit(start[0])) || IsMissingValue(line.text));
    return IsNumeric(line) || spoilt_number ||
           (numbers > 0 && (cells.size() == columns || numbers * 2 > cells.size()));
  };
  while (!is_row(lines.front())) lines = lines.subspan(1);
  while (!is_row(lines.back())) lines = lines.first(lines.size() - 1);
  return lines;
}

// Data frames without column names write 0, 1, 2... above the values.
bool CountsColumns(const Row& row) {
  for (size_t i = 0; i < row.values.size(); ++i) {
    if (row.values[i] != static_cast<double>(i)) return false;
  }
  return row.values.size() > 2;
}

// A stray column, or a table on its side, must not pass because the total happens to fit.
void CheckLayout(std::span<const Row> rows, int64_t count, const PortInfo& port) {
  const int64_t needed = Product(port.shape);
  const int64_t columns = std::ssize(rows[0].values);
  for (const Row& row : rows) {
    const bool wraps = count == needed && &row == &rows.back();
    if (std::ssize(row.values) != columns && !wraps) {
      throw Error(fmt::format("line {} has {} values, but line {} has {}", row.line,
                              row.values.size(), rows[0].line, columns));
    }
  }
  if (rows.size() == 1 || columns == 1 || columns == needed) return;
  Dims axes = port.shape;
  std::erase(axes, 1);
  for (auto first = axes.begin(); first != axes.end(); ++first) {
    if (Product({first, axes.end()}) == columns) return;
  }
  const bool on_its_side = axes.size() == 2 && axes == Dims{columns, std::ssize(rows)};
  if (!on_its_side && (count == needed || (axes.size() == 1 && needed % columns == 0))) return;
  throw Error(fmt::format("{} rows of {} values do not fit input '{}' of shape {}; {}", rows.size(),
                          columns, Printable(port.name), ToString(port.shape),
                          on_its_side ? "swap the rows and the columns"
                                      : "--columns leaves out a column of times or labels"));
}

[[noreturn]] void FailWithoutRows(std::span<const Line> lines) {
  const auto line = std::ranges::find_if(lines, HasNumber);
  if (line == lines.end()) throw Error("the text holds no numbers");
  const auto words = SplitWords(line->text, kMarks);
  throw Error(
      fmt::format("line {}: {} is not a number, and no line holds numbers alone; "
                  "--columns leaves out a column of times or labels",
                  line->number, Excerpt(*std::ranges::find_if_not(words, IsNumber))));
}

void KeepColumns(std::vector<Line>& lines, const PortInfo& port, const InputOptions& options) {
  std::vector<Line> rows;
  std::ranges::copy_if(lines, std::back_inserter(rows), HasNumber);
  if (rows.empty()) return;
  // Titles and notes have no say in the separator: most lines are rows, and so is the middle one.
  InputOptions assumed = options;
  assumed.decimal = options.decimal.value_or(DecimalMark::kPoint);
  const char separator = FindSeparator({&rows[rows.size() / 2], 1}, port, assumed);
  const size_t needed = size_t{std::ranges::max(options.columns)} + 1;
  for (Line& line : lines) {
    const std::vector<std::string_view> cells = Cells(line.text, separator);
    if (cells.size() < needed) {
      if (!IsNumeric(line)) continue;
      throw Error(fmt::format("line {} has no column {}", line.number, needed));
    }
    std::string kept;
    for (const uint32_t column : options.columns) kept.append(cells[column]) += separator;
    kept.pop_back();
    line.text = std::move(kept);
  }
}

std::vector<Row> ParseRows(std::string_view text, const PortInfo& port, const InputOptions& options,
                           Warnings& warnings) {
  std::vector<Line> lines = ContentLines(text);
  if (!options.columns.empty()) KeepColumns(lines, port, options);
  std::vector<Line> numeric;
  std::ranges::copy_if(lines, std::back_inserter(numeric), IsNumeric);
  if (numeric.empty()) FailWithoutRows(lines);
  const Dialect dialect = FindDialect(numeric, port, options);
  const std::span<const Line> body = Body(lines, dialect);
  if (&body.back() != &lines.back()) {
    warnings.push_back(fmt::format("the text after line {} is ignored", body.back().number));
  }
  std::vector<Row> rows;
  for (const Line& line : body) rows.push_back(ParseRow(line, dialect));
  // In a single column, nothing tells a header from a first value that is no number.
  const int64_t needed = Product(port.shape);
  const bool one_short = needed > 1 && (std::ssize(rows) + 1) % needed == 0;
  if (one_short && rows[0].values.size() == 1 && &body.front() != &lines.front()) {
    const Line& header = *(&body.front() - 1);
    throw Error(fmt::format("one value is missing, and line {}, {}, is a header or no number",
                            header.number, Excerpt(header.text)));
  }
  return rows;
}

}  // namespace

Array ParseNumberTable(std::string_view text, const PortInfo& port, const InputOptions& options,
                       Warnings& warnings) {
  std::vector<Row> rows = ParseRows(text, port, options, warnings);
  std::vector<double> values;
  for (const Row& row : rows) values.insert(values.end(), row.values.begin(), row.values.end());
  const int64_t needed = Product(port.shape);
  if (rows.size() > 1 && CountsColumns(rows[0]) && std::ssize(values) > needed && needed > 0) {
    const bool is_header = std::ssize(values) % needed != 0;
    warnings.push_back(fmt::format("line {} counts 0, 1, 2... and is taken as {}", rows[0].line,
                                   is_header ? "a header" : "values; delete it if it is a header"));
    if (is_header) {
      values.erase(values.begin(), values.begin() + std::ssize(rows[0].values));
      rows.erase(rows.begin());
    }
  }
  CheckLayout(rows, std::ssize(values), port);
  Array array = ArrayOf(values);
  array.shape = ShapeFor(std::ssize(values), port);
  return array;
}

}  // namespace sprat
