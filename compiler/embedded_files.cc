#include "compiler/embedded_files.h"

#include <algorithm>

namespace sprat {

const EmbeddedFile* FindEmbeddedFile(std::string_view path) {
  const std::span<const EmbeddedFile> files = EmbeddedFiles();
  const auto found = std::ranges::lower_bound(files, path, {}, &EmbeddedFile::path);
  return found != files.end() && found->path == path ? &*found : nullptr;
}

}  // namespace sprat
