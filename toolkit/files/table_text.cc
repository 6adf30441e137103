#include "toolkit/files/table_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/spirit/home/x3.hpp>
#include <cctype>
#include <span>

#include "compiler/error.h"
#include "toolkit/text/lines.h"

namespace sprat {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr std::string_view kMarks = " \t;,|\"";

struct TableLine {
  // What stands between all the marks that could separate cells.
  std::vector<std::string_view> Words() const { return SplitWords(text, kMarks); }
  size_t Numbers() const {
    if (kind != LineKind::kText) return 0;
    return std::ranges::count_if(Words(), [](auto word) { return ToNumber(word).has_value(); });
  }
  bool IsNumeric() const { return kind == LineKind::kText && Numbers() == Words().size(); }

  size_t number;
  LineKind kind;
  std::string text;
  std::vector<std::string> keys;
};

using LineList = std::span<const TableLine* const>;

// A space for a separator stands for any run of blanks.
std::vector<std::string> SplitCells(std::string line, char separator) {
  if (separator == ' ') std::ranges::replace(line, '\t', ' ');
  namespace x3 = boost::spirit::x3;
  const auto padding = *(x3::lit(' ') - separator);
  const auto quoted = '"' >> *(~x3::char_('"') | ('"' >> x3::char_('"'))) >> '"';
  const auto whole = padding >> quoted >> padding >> &(x3::lit(separator) | x3::eoi);
  std::vector<std::string> cells;
  const auto add = [&cells](const auto& context) {
    const std::string text(x3::_attr(context).begin(), x3::_attr(context).end());
    cells.emplace_back(Trim(text));
  };
  const auto in_quotes = x3::rule<class Quoted, std::string>() = whole;
  const auto bare = x3::raw[*~x3::char_(separator)];
  x3::parse(line.cbegin(), line.cend(), (in_quotes[add] | bare[add]) % separator);
  if (separator == ' ') std::erase(cells, "");
  return cells;
}

void ReplaceAll(std::string& text, std::string_view from, std::string_view to) {
  std::string result;
  size_t done = 0;
  for (size_t at = 0; (at = text.find(from, done)) != kNone; done = at + from.size()) {
    result.append(text, done, at - done).append(to);
  }
  text = result.append(text, done);
}

// Without a serial monitor's time stamp, or the brackets of a printed list.
std::string Cleaned(std::string_view line) {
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

// "x:1, y=2" becomes "1, 2", with the keys x and y.
void TakeKeys(TableLine& line) {
  std::string text;
  size_t word = 0;
  for (const char c : line.text) {
    if ((c == ':' || c == '=') && std::isalpha(static_cast<unsigned char>(text[word])) != 0) {
      line.keys.push_back(text.substr(word));
      text.erase(word);
      continue;
    }
    text += c;
    if (kMarks.find(c) != kNone) word = text.size();
  }
  line.text = Trim(text, " ");
}

// Leaves out the lines that are all decoration.
std::vector<TableLine> ContentLines(std::string_view text) {
  std::vector<TableLine> lines;
  size_t number = 0;
  for (const std::string_view raw : SplitLines(text)) {
    const std::string_view trimmed = Trim(raw);
    ++number;
    if (Trim(trimmed, kMarks).empty()) {
      lines.push_back({number, trimmed.empty() ? LineKind::kBlank : LineKind::kEmptyCells});
    } else if (trimmed.starts_with("# ")) {
      lines.push_back({number, LineKind::kComment, Cleaned(trimmed.substr(2))});
    } else if (std::string content = Cleaned(raw);
               !trimmed.starts_with("//") && !Trim(content, kMarks).empty()) {
      lines.push_back({number, LineKind::kText, std::move(content)});
    }
  }
  // In a file that has bare numbers, "rate: 100" is a title instead.
  if (std::ranges::any_of(lines, &TableLine::IsNumeric)) return lines;
  for (TableLine& line : lines) {
    // A header, such as pandas' "Unnamed: 0,x,y", has words that are no keys.
    TableLine keyed = line;
    TakeKeys(keyed);
    if (keyed.kind == LineKind::kText && !keyed.Words().empty() && keyed.IsNumeric()) {
      line = std::move(keyed);
    }
  }
  return lines;
}

// Whether an unquoted comma stands where a decimal mark cannot.
bool HasSeparatingComma(const TableLine* line) {
  if (SplitCells(line->text, ',').size() < 2) return false;
  if (line->text.find('"') != kNone || line->text.starts_with(',') ||
      line->text.find(",,") != kNone) {
    return true;
  }
  const std::vector<std::string_view> pieces = SplitWords(line->text, ",");
  for (size_t i = 1; i < pieces.size(); ++i) {
    const std::string_view before = pieces[i - 1];
    if (!IsDigit(before.back()) || !IsDigit(pieces[i][0]) || before.find_first_of(".xX") != kNone ||
        pieces[i].find('.') != kNone || (i > 1 && before.find_first_of(" \t") == kNone)) {
      return true;
    }
  }
  return false;
}

// "1,5" on each line is one column of decimals, or two of whole numbers.
bool IsOneColumn(LineList rows, const PortInfo& port) {
  const auto has_comma = [](const TableLine* row) { return row->text.find(',') != kNone; };
  if (!std::ranges::all_of(rows, has_comma)) return true;
  if (std::ssize(rows) % std::max<int64_t>(Product(port.shape), 1) != 0) return false;
  throw Error(
      fmt::format("line {}: {} may be one number or two; give --decimal comma for one, or "
                  "--decimal point for two",
                  rows[0]->number, Excerpt(rows[0]->text)));
}

char FindSeparator(LineList rows, const PortInfo& port, std::optional<DecimalMark> decimal) {
  const auto splits = [&](char separator) {
    return std::ranges::any_of(rows, [&](const TableLine* row) {
      return row->text.find(separator) != kNone && SplitCells(row->text, separator).size() > 1;
    });
  };
  if (splits(';')) return ';';
  if (splits('|')) return '|';
  if (std::ranges::any_of(rows, HasSeparatingComma)) return ',';
  if (splits('\t')) return '\t';
  if (splits(' ') || !splits(',')) return ' ';
  const bool one_column = decimal ? decimal == DecimalMark::kComma : IsOneColumn(rows, port);
  return one_column ? ' ' : ',';
}

// NumPy leaves a header's text to the user, who often writes commas above numbers with blanks.
char SeparatorOf(const TableLine& line, char separator) {
  const bool has_commas = line.kind == LineKind::kComment && line.text.find(',') != kNone;
  return has_commas && line.text.find(separator == ' ' ? ';' : separator) == kNone ? ','
                                                                                   : separator;
}

}  // namespace

std::string TableRow::Text() const { return fmt::to_string(fmt::join(cells, " ")); }

SplitText SplitTable(std::string_view text, const PortInfo& port, const InputOptions& options) {
  std::vector<TableLine> lines = ContentLines(text);
  std::vector<const TableLine*> numeric;
  std::vector<const TableLine*> with_number;
  for (const TableLine& line : lines) {
    if (line.Numbers() == 0) continue;
    with_number.push_back(&line);
    if (line.IsNumeric()) numeric.push_back(&line);
  }
  if (with_number.empty()) throw Error("the text holds no numbers");
  std::optional<DecimalMark> decimal = options.decimal;
  // Where rows have text too, most lines are still rows, and so is the middle one.
  if (numeric.empty() || !options.columns.empty()) {
    numeric = {with_number[with_number.size() / 2]};
    decimal = decimal.value_or(DecimalMark::kPoint);
  }
  const char separator = FindSeparator(numeric, port, decimal);
  SplitText split{{}, SplitCells(numeric[0]->text, separator).size()};
  for (TableLine& line : lines) {
    const char own = SeparatorOf(line, separator);
    split.rows.push_back(
        {line.number, line.kind, SplitCells(std::move(line.text), own), std::move(line.keys)});
  }
  return split;
}

}  // namespace sprat
