#include "compiler/emit/weak_definitions.h"

#include <algorithm>
#include <cctype>
#include <vector>

namespace sprat {
namespace {

bool IsWordCharacter(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

bool HasWord(std::string_view text, std::string_view word) {
  for (size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    const size_t end = at + word.size();
    if ((at == 0 || !IsWordCharacter(text[at - 1])) &&
        (end == text.size() || !IsWordCharacter(text[end]))) {
      return true;
    }
  }
  return false;
}

// The source with comments, literals and preprocessor lines turned to spaces.
std::string BlankOutNonCode(std::string_view source) {
  std::string code(source);
  for (size_t at = 0; at < code.size();) {
    const std::string_view rest = source.substr(at);
    size_t end = at;
    if (rest.starts_with("//") || rest.starts_with('#')) {
      while (end < code.size() && (source[end] != '\n' || source[end - 1] == '\\')) ++end;
    } else if (rest.starts_with("/*")) {
      end = source.find("*/", at) + 2;
    } else if (rest[0] == '"' || (rest[0] == '\'' && !IsWordCharacter(source[at - 1]))) {
      for (++end; source[end] != rest[0]; ++end) end += source[end] == '\\' ? 1 : 0;
      ++end;
    }
    code.replace(at, end - at, end - at, ' ');
    at = std::max(end, at + 1);
  }
  return code;
}

// `head` is a declaration up to the brace or equals sign that makes it a definition.
bool HasExternalLinkage(std::string_view head, std::string_view header) {
  if (head.empty() || !IsWordCharacter(head[0])) return false;
  for (const char* word : {"static", "inline", "SPRAT_INLINE", "template", "constexpr", "struct",
                           "class", "enum", "union", "using", "typedef", "namespace"}) {
    if (HasWord(head, word)) return false;
  }
  if (head.find('(') != std::string_view::npos && !head.starts_with("alignas")) return true;
  head = head.substr(0, head.find('['));
  head = head.substr(0, head.find_last_not_of(" \n") + 1);
  return HasWord(header, head.substr(head.find_last_of(" *\n") + 1));
}

}  // namespace

std::string WeakenDefinitions(std::string_view source, std::string_view header) {
  const std::string code = BlankOutNonCode(source);
  std::vector<size_t> starts;
  size_t statement = 0;
  int depth = 0;  // Of parentheses, and of braces other than a named namespace's.
  bool decided = false;
  for (size_t at = 0; at < code.size(); ++at) {
    const char c = code[at];
    const bool assigns = c == '=' && code[at + 1] == ' ' && std::isspace(code[at - 1]) != 0;
    if (depth == 0 && !decided && (c == '{' || assigns)) {
      const size_t start = code.find_first_not_of(" \n", statement);
      std::string_view head = std::string_view(code).substr(start, at - start);
      head = head.substr(0, head.find_last_not_of(" \n") + 1);
      if (c == '{' && (head.starts_with("namespace ") || head == "extern")) {
        statement = at + 1;
        continue;
      }
      // An attribute has to follow a linkage specification.
      const size_t skip = source.substr(start).starts_with("extern \"C\" ") ? 11 : 0;
      if (HasExternalLinkage(head, header)) starts.push_back(start + skip);
      decided = true;
    }
    depth += c == '(' || c == '{' ? 1 : 0;
    depth -= (c == ')' || c == '}') && depth > 0 ? 1 : 0;
    if (depth == 0 && (c == ';' || c == '}')) {
      statement = at + 1;
      decided = false;
    }
  }

  std::string result(source);
  for (size_t i = starts.size(); i-- > 0;) result.insert(starts[i], "__attribute__((weak)) ");
  return result;
}

}  // namespace sprat
