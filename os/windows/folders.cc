#include "os/folders.h"

#include <cstdlib>
#include <string>

#include "os/windows/handle.h"

namespace sprat::os {
namespace {

Handle OpenToAsk(const std::filesystem::path& path) {
  return Own(CreateFileW(path.c_str(), 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                         nullptr, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr));
}

std::filesystem::path FinalPathOf(const std::filesystem::path& path) {
  constexpr size_t kLongestPath = 32767;
  std::wstring name(kLongestPath, 0);
  name.resize(GetFinalPathNameByHandleW(OpenToAsk(path).get(), name.data(), kLongestPath, 0));
  Expect(!name.empty());
  // It starts with a prefix that std::filesystem does not understand.
  const std::wstring_view share = LR"(\\?\UNC\)";
  return name.starts_with(share) ? LR"(\\)" + name.substr(share.size()) : name.substr(4);
}

// The same however the folder is spelled.
std::string IdentityOf(const std::filesystem::path& folder) {
  const Handle handle = OpenToAsk(folder);
  BY_HANDLE_FILE_INFORMATION facts;
  Expect(GetFileInformationByHandle(handle.get(), &facts) != 0);
  return std::to_string(facts.dwVolumeSerialNumber) + "-" + std::to_string(facts.nFileIndexHigh) +
         "-" + std::to_string(facts.nFileIndexLow);
}

// A folder itself cannot be locked, so a mutex bears its name.
HANDLE LockOf(const std::filesystem::path& folder) {
  try {
    return CreateMutexA(nullptr, FALSE, ("sprat-folder-" + IdentityOf(folder)).c_str());
  } catch (const std::system_error&) {
    return nullptr;
  }
}

}  // namespace

std::filesystem::path UserCacheFolder() {
  const char* folder = std::getenv("LOCALAPPDATA");
  return folder != nullptr ? folder : "";
}

// It inherits the rights of the user's own temporary folder.
bool MakePrivateFolder(const std::filesystem::path& path) {
  if (CreateDirectoryW(path.c_str(), nullptr) != 0) return true;
  Expect(GetLastError() == ERROR_ALREADY_EXISTS);
  return false;
}

bool IsLink(const std::filesystem::path& path) {
  const DWORD attributes = GetFileAttributesW(path.c_str());
  return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0;
}

std::filesystem::path WithoutLinks(const std::filesystem::path& path, std::error_code& error) {
  error.clear();
  try {
    return FinalPathOf(path);
  } catch (const std::system_error&) {
    // It does not exist, but its folder may.
    const std::filesystem::path whole = absolute(path, error).lexically_normal();
    if (error || !whole.has_filename()) return whole;
    return WithoutLinks(whole.parent_path(), error) / whole.filename();
  }
}

struct FolderLock::State {
  Handle mutex;
};

FolderLock::FolderLock(const std::filesystem::path& folder)
    : state_(new State{Handle(LockOf(folder))}) {
  if (state_->mutex) WaitForSingleObject(state_->mutex.get(), INFINITE);
}

FolderLock::~FolderLock() {
  if (state_->mutex) ReleaseMutex(state_->mutex.get());
}

}  // namespace sprat::os
