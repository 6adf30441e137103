#include "os/folders.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

namespace sprat::os {

std::filesystem::path UserCacheFolder() {
  if (const char* caches = std::getenv("XDG_CACHE_HOME")) return caches;
  if (const char* home = std::getenv("HOME")) return std::filesystem::path(home) / ".cache";
  return {};
}

bool MakePrivateFolder(const std::filesystem::path& path) {
  if (mkdir(path.c_str(), S_IRWXU) == 0) return true;
  if (errno == EEXIST) return false;
  throw std::system_error(errno, std::generic_category());
}

bool IsLink(const std::filesystem::path& path) {
  std::error_code missing;
  return is_symlink(path, missing);
}

std::filesystem::path WithoutLinks(const std::filesystem::path& path, std::error_code& error) {
  return weakly_canonical(path, error);
}

struct FolderLock::State {
  int file;
};

FolderLock::FolderLock(const std::filesystem::path& folder)
    : state_(new State{open(folder.c_str(), O_RDONLY | O_CLOEXEC)}) {
  if (state_->file >= 0) flock(state_->file, LOCK_EX);
}

FolderLock::~FolderLock() {
  if (state_->file >= 0) close(state_->file);
}

}  // namespace sprat::os
