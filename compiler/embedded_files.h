// Source files carried inside the program, so that an installed Sprat needs no checkout beside it.
// cmake/embed.cmake writes the table.
#ifndef COMPILER_EMBEDDED_FILES_H_
#define COMPILER_EMBEDDED_FILES_H_

#include <span>
#include <string_view>

namespace sprat {

struct EmbeddedFile {
  std::string_view path;  // From the project's root, such as "runtime/sprat/interpreter.h".
  std::string_view text;
};

// Sorted by path.
std::span<const EmbeddedFile> EmbeddedFiles();

// Null if there is none.
const EmbeddedFile* FindEmbeddedFile(std::string_view path);

}  // namespace sprat

#endif  // COMPILER_EMBEDDED_FILES_H_
