#include "toolkit/system/temporary_folder.h"

#include <fmt/core.h>

#include <random>

#include "compiler/error.h"
#include "os/folders.h"

namespace sprat {

TemporaryFolder::TemporaryFolder() {
  const std::filesystem::path parent = absolute(std::filesystem::temp_directory_path());
  std::random_device random;
  try {
    do {
      path_ = parent / fmt::format("sprat-{:08x}", random());
    } while (!os::MakePrivateFolder(path_));
  } catch (const std::system_error& error) {
    throw Error(fmt::format("cannot make a temporary folder in {}: {}", parent.string(),
                            error.code().message()));
  }
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace sprat
