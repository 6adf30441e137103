#ifndef TOOLKIT_SYSTEM_TEMPORARY_FOLDER_H_
#define TOOLKIT_SYSTEM_TEMPORARY_FOLDER_H_

#include <filesystem>

#include "toolkit/system/interrupt.h"

namespace sprat {

// A new folder that goes with this object, even after an interrupt.
class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

 private:
  InterruptDeferral deferral_;
  std::filesystem::path path_;
};

}  // namespace sprat

#endif  // TOOLKIT_SYSTEM_TEMPORARY_FOLDER_H_
