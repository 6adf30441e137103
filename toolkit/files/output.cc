#include "toolkit/files/output.h"

#include <fmt/core.h>

#include "compiler/error.h"
#include "os/folders.h"
#include "toolkit/files/unrecorded_folder.h"
#include "toolkit/system/interrupt.h"

namespace sprat {
namespace {

namespace fs = std::filesystem;

// A parallel build may compile several models into one folder at once.
os::FolderLock MakeAndLock(const fs::path& folder) {
  std::error_code ignored;  // Writing the files reports a folder that cannot be made.
  fs::create_directories(folder, ignored);
  return os::FolderLock(folder);
}

bool RemoveEmptyFolder(const fs::path& path) {
  std::error_code ignored;
  return !os::IsLink(path) && fs::remove(path, ignored);
}

// A link counts, even if it leads nowhere.
bool IsTaken(const fs::path& path) {
  std::error_code ignored;
  return os::IsLink(path) || fs::exists(path, ignored);
}

void ExpectNoInput(const fs::path& path, const Destination& destination) {
  for (const fs::path& input : destination.inputs) {
    std::error_code missing;
    if (!fs::equivalent(input, path, missing)) continue;
    throw Error(fmt::format("{} is also an input; choose another output", path.string()));
  }
}

class FolderUpdate {
 public:
  FolderUpdate(const Destination& destination, const Owner& owner)
      : destination_(destination),
        folder_(destination.path.empty() ? "." : destination.path),
        owner_(owner),
        lock_(MakeAndLock(folder_)) {
    const fs::path path = folder_ / kFolderRecordName;
    record_ = IsTaken(path)
                  ? WithPlace(path.string(), [&] { return ParseFolderRecord(ReadFile(path)); })
                  : GuessFolderRecord(folder_);
    std::erase_if(record_, [&](const auto& entry) { return !IsTaken(folder_ / entry.first); });
  }

  void Apply(FileSet files, const Merge& merge) {
    for (auto& [name, contents] : files) Claim(name, contents, merge);
    std::vector<std::string> stale;
    for (auto& [name, file] : record_) {
      if (files.contains(name) || file.owners.erase(owner_) == 0 || !file.owners.empty()) continue;
      ExpectUnchanged(name, Existing(name, "removed"), "removed");
      stale.push_back(name);
    }
    for (const std::string& name : stale) record_.erase(name);
    files[std::string(kFolderRecordName)] = FormatFolderRecord(record_);

    const InterruptDeferral deferral;
    WriteFiles(folder_, files);
    for (const std::string& name : stale) Remove(name);
  }

 private:
  void Claim(const std::string& name, std::string& contents, const Merge& merge) {
    if (IsTaken(folder_ / name)) {
      const std::string old = Existing(name, "replaced");
      // Nothing is lost to the same contents, whoever wrote them.
      if (old != contents) ExpectUnchanged(name, old, "replaced");
      std::set<Owner> others = record_[name].owners;
      others.erase(owner_);
      for (const Owner& other : others) {
        if (other.command == owner_.command) continue;
        Refuse(name, "replaced", fmt::format("it belongs to `sprat {}`", other.command));
      }
      if (merge && !others.empty()) contents = merge(name, old, contents);
    }
    record_[name].hash = ContentHash(contents);
    record_[name].owners.insert(owner_);
  }

  std::string Existing(const std::string& name, std::string_view fate) const {
    const fs::path path = folder_ / name;
    ExpectNoInput(path, destination_);
    std::error_code ignored;
    if (!fs::is_regular_file(path, ignored)) Refuse(name, fate, "it is not a plain file");
    return ReadFile(path);
  }

  void ExpectUnchanged(const std::string& name, std::string_view old, std::string_view fate) const {
    const auto entry = record_.find(name);
    if (entry == record_.end()) Refuse(name, fate, "Sprat did not write it");
    if (entry->second.hash != ContentHash(old)) {
      Refuse(name, fate, "it was changed after Sprat wrote it");
    }
  }

  [[noreturn]] void Refuse(const std::string& name, std::string_view fate,
                           std::string_view reason) const {
    throw Error(fmt::format("{} would be {}, but {}; move or delete it, or choose another folder",
                            (folder_ / name).string(), fate, reason));
  }

  // With the folders that this leaves empty.
  void Remove(const std::string& name) const {
    std::error_code error;
    if (!fs::remove(folder_ / name, error) && error) {
      throw Error(fmt::format("cannot remove {}: {}", (folder_ / name).string(), error.message()));
    }
    fs::path parent = fs::path(name).parent_path();
    while (!parent.empty() && RemoveEmptyFolder(folder_ / parent)) parent = parent.parent_path();
  }

  const Destination& destination_;
  const fs::path folder_;
  const Owner& owner_;
  const os::FolderLock lock_;
  FolderRecord record_;
};

}  // namespace

void WriteOutput(const Destination& file, std::string_view contents, std::string_view own_mark) {
  ExpectNoInput(file.path, file);
  std::error_code ignored;
  if (!own_mark.empty() && fs::is_regular_file(file.path, ignored) &&
      ReadFile(file.path).find(own_mark) == std::string::npos) {
    throw Error(fmt::format("{} would be replaced, but Sprat did not write it; name a file with -o",
                            file.path.string()));
  }
  WriteFile(file.path, contents);
}

void WriteFolder(const Destination& folder, const Owner& owner, FileSet files, const Merge& merge) {
  FolderUpdate(folder, owner).Apply(std::move(files), merge);
}

}  // namespace sprat
