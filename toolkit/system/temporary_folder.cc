#include "toolkit/system/temporary_folder.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstdlib>
#include <string>

#include "compiler/error.h"

namespace sprat {

TemporaryFolder::TemporaryFolder() {
  const std::filesystem::path parent = absolute(std::filesystem::temp_directory_path());
  std::string pattern = parent / "sprat-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) {
    throw Error(fmt::format("cannot make a temporary folder in {}: {}", parent.string(),
                            std::generic_category().message(errno)));
  }
  path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace sprat
