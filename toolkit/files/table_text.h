// Takes apart the text of a table: its lines without their decoration, and their cells.
#ifndef TOOLKIT_FILES_TABLE_TEXT_H_
#define TOOLKIT_FILES_TABLE_TEXT_H_

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "toolkit/data/input_options.h"
#include "toolkit/data/ports.h"

namespace sprat {

struct TableLine {
  // What stands between all the marks that could separate cells.
  std::vector<std::string_view> Words() const;
  bool IsNumeric() const;
  bool HasNumber() const;

  size_t number;  // In the file, from 1.
  std::string text;
};

struct Dialect {
  char separator = ' ';  // A space stands for any run of blanks.
  bool decimal_comma = false;
};

// Leaves out empty lines and comments.
std::vector<TableLine> ContentLines(std::string_view text);

// Both judge by rows of numbers, and throw an Error if those can be read in two ways.
char FindSeparator(std::span<const TableLine> rows, const PortInfo& port,
                   const InputOptions& options);
Dialect FindDialect(std::span<const TableLine> rows, const PortInfo& port,
                    const InputOptions& options);

std::vector<std::string_view> Cells(std::string_view line, char separator);
// Without the blanks and quotes around it.
std::string_view CellText(std::string_view cell);
std::optional<double> CellValue(std::string_view cell, const Dialect& dialect);

}  // namespace sprat

#endif  // TOOLKIT_FILES_TABLE_TEXT_H_
