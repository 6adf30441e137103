#include "toolkit/files/number_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "compiler/error.h"
#include "toolkit/data/convert.h"
#include "toolkit/files/table_text.h"
#include "toolkit/text/lines.h"
#include "toolkit/text/names.h"

namespace sprat {
namespace {

struct Row {
  size_t line;
  std::vector<double> values;
};

Row ParseRow(const TableLine& line, const Dialect& dialect) {
  Row row{line.number};
  for (const std::string_view cell : Cells(line.text, dialect.separator)) {
    const std::optional<double> value = CellValue(cell, dialect);
    if (!value) {
      const std::string_view text = CellText(cell);
      throw Error(
          fmt::format("line {}, column {}: {}{}", line.number, row.values.size() + 1,
                      text.empty() ? "the cell is empty" : Excerpt(text) + " is not a number",
                      dialect.decimal_comma && text.find('.') != std::string_view::npos
                          ? " in a file with decimal commas"
                          : ""));
    }
    row.values.push_back(*value);
  }
  return row;
}

// What a spreadsheet or a data frame writes where a number is missing.
bool IsMissingValue(std::string_view text) {
  const std::string word = Lowercase(Trim(text, "\"#"));
  return word == "na" || word == "n/a" || word == "null" ||
         (text.starts_with('#') && (text.ends_with('!') || text.ends_with('?')));
}

// Drops the lines around the numbers, but keeps a row with a bad cell so that it is reported.
std::span<const TableLine> Body(std::span<const TableLine> lines, const Dialect& dialect) {
  const size_t columns =
      Cells(std::ranges::find_if(lines, &TableLine::IsNumeric)->text, dialect.separator).size();
  const auto is_row = [&](const TableLine& line) {
    const auto cells = Cells(line.text, dialect.separator);
    const auto numbers = static_cast<size_t>(std::ranges::count_if(
        cells, [&](std::string_view cell) { return CellValue(cell, dialect).has_value(); }));
    const std::string_view start = Trim(line.text, "\"+-.");
    const bool spoilt_number =
        columns == 1 && ((!start.empty() && IsDigit(start[0])) || IsMissingValue(line.text));
    return line.IsNumeric() || spoilt_number ||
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

// A float input takes it, but a data frame also writes it for a missing value.
void WarnOfNan(std::span<const Row> rows, Warnings& warnings) {
  for (const Row& row : rows) {
    const auto nan =
        std::ranges::find_if(row.values, [](double value) { return std::isnan(value); });
    if (nan == row.values.end()) continue;
    warnings.push_back(
        fmt::format("line {}, column {} is NaN", row.line, nan - row.values.begin() + 1));
    return;
  }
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

[[noreturn]] void FailWithoutRows(std::span<const TableLine> lines) {
  const auto line = std::ranges::find_if(lines, &TableLine::HasNumber);
  if (line == lines.end()) throw Error("the text holds no numbers");
  const auto words = line->Words();
  throw Error(
      fmt::format("line {}: {} is not a number, and no line holds numbers alone; "
                  "--columns leaves out a column of times or labels",
                  line->number, Excerpt(*std::ranges::find_if_not(words, [](auto word) {
                    return ToNumber(word).has_value();
                  }))));
}

std::vector<std::string_view> CellTexts(const TableLine& line, char separator) {
  std::vector<std::string_view> cells = Cells(line.text, separator);
  for (std::string_view& cell : cells) cell = CellText(cell);
  return cells;
}

size_t PositionOf(const Column& column, std::span<const TableLine> lines, char separator) {
  const auto* name = std::get_if<std::string>(&column);
  if (name == nullptr) return std::get<uint32_t>(column);
  const std::string wanted = Lowercase(*name);
  for (const TableLine& line : lines) {
    const std::vector<std::string_view> cells = CellTexts(line, separator);
    const auto count = std::ranges::count(cells, wanted, Lowercase);
    if (count > 1) {
      throw Error(
          fmt::format("line {} has {} columns named {}", line.number, count, Excerpt(*name)));
    }
    if (count == 1) return std::ranges::find(cells, wanted, Lowercase) - cells.begin();
  }
  throw Error(fmt::format("no column is named {}", Excerpt(*name)));
}

void KeepColumns(std::vector<TableLine>& lines, const PortInfo& port, const InputOptions& options) {
  std::vector<TableLine> rows;
  std::ranges::copy_if(lines, std::back_inserter(rows), &TableLine::HasNumber);
  if (rows.empty()) return;
  // Titles and notes have no say in the separator: most lines are rows, and so is the middle one.
  InputOptions assumed = options;
  assumed.decimal = options.decimal.value_or(DecimalMark::kPoint);
  const char separator = FindSeparator({&rows[rows.size() / 2], 1}, port, assumed);
  std::vector<size_t> positions;
  for (const Column& column : options.columns) {
    positions.push_back(PositionOf(column, lines, separator));
  }
  const size_t needed = std::ranges::max(positions) + 1;
  for (TableLine& line : lines) {
    const std::vector<std::string_view> cells = Cells(line.text, separator);
    if (cells.size() < needed) {
      if (!line.IsNumeric()) continue;
      throw Error(fmt::format("line {} has no column {}", line.number, needed));
    }
    std::string kept;
    for (const size_t position : positions) kept.append(cells[position]) += separator;
    kept.pop_back();
    line.text = std::move(kept);
  }
}

// A model does not name its input's columns, so nothing shows whether these are in its order.
void WarnOfOrder(const TableLine& header, size_t columns, char separator, Warnings& warnings) {
  constexpr size_t kMostListed = 8;
  std::vector<std::string_view> names = CellTexts(header, separator);
  if (columns < 2 || names.size() != columns) return;
  names.resize(std::min(columns, kMostListed));
  warnings.push_back(fmt::format(
      "the columns are taken in the file's order, {}{}; --columns chooses by name",
      Printable(fmt::to_string(fmt::join(names, ","))), columns > kMostListed ? "..." : ""));
}

std::vector<Row> ParseRows(std::string_view text, const PortInfo& port, const InputOptions& options,
                           Warnings& warnings) {
  std::vector<TableLine> lines = ContentLines(text);
  if (!options.columns.empty()) KeepColumns(lines, port, options);
  std::vector<TableLine> numeric;
  std::ranges::copy_if(lines, std::back_inserter(numeric), &TableLine::IsNumeric);
  if (numeric.empty()) FailWithoutRows(lines);
  const Dialect dialect = FindDialect(numeric, port, options);
  const std::span<const TableLine> body = Body(lines, dialect);
  if (&body.back() != &lines.back()) {
    warnings.push_back(fmt::format("the text after line {} is ignored", body.back().number));
  }
  std::vector<Row> rows;
  for (const TableLine& line : body) rows.push_back(ParseRow(line, dialect));
  if (&body.front() == &lines.front()) return rows;

  const TableLine& header = *(&body.front() - 1);
  const size_t columns = rows[0].values.size();
  // In a single column, nothing tells a header from a first value that is no number.
  const int64_t needed = Product(port.shape);
  if (columns == 1 && needed > 1 && (std::ssize(rows) + 1) % needed == 0) {
    throw Error(fmt::format("one value is missing, and line {}, {}, is a header or no number",
                            header.number, Excerpt(header.text)));
  }
  if (options.columns.empty()) WarnOfOrder(header, columns, dialect.separator, warnings);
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
  WarnOfNan(rows, warnings);
  Array array = ArrayOf(values);
  array.shape = ShapeFor(std::ssize(values), port);
  return array;
}

}  // namespace sprat
