#include "toolkit/files/file.h"

#include <fmt/core.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <list>
#include <memory>
#include <system_error>

#include "compiler/error.h"
#include "os/folders.h"
#include "os/program.h"
#include "toolkit/system/interrupt.h"

namespace sprat {
namespace {

namespace fs = std::filesystem;

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

[[noreturn]] void Fail(const char* verb, const fs::path& path,
                       std::error_code cause = {errno, std::generic_category()}) {
  throw Error(fmt::format("cannot {} {}: {}", verb, path.string(), cause.message()));
}

// A file's next contents, kept beside it until they are complete.
class Draft {
 public:
  explicit Draft(fs::path path) : path_(std::move(path)) {}
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    std::error_code ignored;
    if (!draft_.empty()) fs::remove(draft_, ignored);
  }

  void Write(std::string_view contents) {
    std::error_code error;
    // A device or a pipe, such as /dev/stdout, must be written to and not replaced.
    const bool in_place = fs::exists(path_, error) && !fs::is_regular_file(path_, error);
    if (!in_place) ChooseDraftPath();
    File file(std::fopen((in_place ? path_ : draft_).string().c_str(), "wb"), std::fclose);
    if (!file) Fail("write", path_);
    if (!contents.empty() && std::fwrite(contents.data(), contents.size(), 1, file.get()) != 1) {
      Fail("write", path_);
    }
    if (std::fflush(file.get()) != 0 || std::fclose(file.release()) != 0) Fail("write", path_);
  }

  void Commit() {
    if (draft_.empty()) return;
    std::error_code error;
    if (const fs::file_status old = fs::status(path_, error); fs::exists(old)) {
      fs::permissions(draft_, old.permissions(), error);
    }
    fs::rename(draft_, path_, error);
    if (error) Fail("write", path_, error);
    draft_.clear();
  }

 private:
  void ChooseDraftPath() {
    static std::atomic<unsigned> serial = 0;
    std::error_code error;
    if (os::IsLink(path_)) {
      fs::path target = os::WithoutLinks(path_, error);
      if (error) Fail("write", path_, error);
      path_ = std::move(target);
    }
    const fs::path folder = path_.parent_path();
    if (!folder.empty() && !fs::create_directories(folder, error) && error) {
      Fail("make the folder", folder, error);
    }
    draft_ = folder / fmt::format(".sprat-{}-{}.tmp", os::ProcessId(), serial++);
  }

  fs::path path_;
  fs::path draft_;
};

}  // namespace

std::string ReadFile(const fs::path& path, uint64_t max_bytes) {
  const auto too_large = [&] {
    return Error(fmt::format("{} is larger than the limit of {} bytes", path.string(), max_bytes));
  };
  const File file = path == "-" ? File(stdin, [](std::FILE*) { return 0; })
                                : File(std::fopen(path.string().c_str(), "rb"), std::fclose);
  if (!file) Fail("read", path);
  std::string contents;
  std::error_code has_no_size;
  if (const uintmax_t size = fs::file_size(path, has_no_size); !has_no_size) {
    if (size > max_bytes) throw too_large();
    contents.reserve(size);
  }
  char block[1 << 16];
  while (const size_t count = std::fread(block, 1, sizeof(block), file.get())) {
    if (contents.size() + count > max_bytes) throw too_large();
    contents.append(block, count);
  }
  if (std::ferror(file.get()) != 0) Fail("read", path);
  return contents;
}

std::string PlaceOf(const fs::path& path) { return path == "-" ? "standard input" : path.string(); }

void WriteFile(const fs::path& path, std::string_view contents) {
  const InterruptDeferral deferral;
  Draft draft(path);
  draft.Write(contents);
  draft.Commit();
}

void WriteFiles(const fs::path& folder, const FileSet& files) {
  const InterruptDeferral deferral;
  std::list<Draft> drafts;
  for (const auto& [name, contents] : files) {
    drafts.emplace_back(folder / name).Write(contents);
    ThrowIfInterrupted();
  }
  for (Draft& draft : drafts) draft.Commit();
}

}  // namespace sprat
