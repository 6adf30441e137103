// The zip archive of labels and other files that TensorFlow Lite's metadata tools append to a
// model.
#ifndef TOOLKIT_FILES_APPENDED_ZIP_H_
#define TOOLKIT_FILES_APPENDED_ZIP_H_

#include <string>
#include <string_view>

namespace sprat {

struct AppendedZip {
  size_t start;         // In the file.
  std::string archive;  // Stands on its own. Empty if the file ends in none.
};

AppendedZip FindAppendedZip(std::string_view file);

// Appends as a zip tool does, so that the archive's offsets count from the file's start.
void AppendZip(std::string archive, std::string& file);

}  // namespace sprat

#endif  // TOOLKIT_FILES_APPENDED_ZIP_H_
