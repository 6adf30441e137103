#ifndef OS_FOLDERS_H_
#define OS_FOLDERS_H_

#include <filesystem>
#include <memory>

namespace sprat::os {

// Empty if the user has none.
std::filesystem::path UserCacheFolder();

// Makes a folder that is this user's alone. False if the name is taken. Throws std::system_error.
bool MakePrivateFolder(const std::filesystem::path& path);

// Windows' C++ library sees no links, so these two stand in for is_symlink and weakly_canonical.
bool IsLink(const std::filesystem::path& path);
std::filesystem::path WithoutLinks(const std::filesystem::path& path, std::error_code& error);

// Waits until no other process holds the lock of this folder. Does nothing where there are no
// locks.
class FolderLock {
 public:
  explicit FolderLock(const std::filesystem::path& folder);
  ~FolderLock();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sprat::os

#endif  // OS_FOLDERS_H_
