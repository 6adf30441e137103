// Recognises the files that people pass by mistake, to say what each is and what to do.
#ifndef TOOLKIT_FILES_MISTAKEN_FILE_H_
#define TOOLKIT_FILES_MISTAKEN_FILE_H_

#include <filesystem>
#include <string_view>

namespace sprat {

// Each returns null if it does not recognise the file.

// What stands in for any file that failed to arrive or to unpack.
const char* ExplainPlaceholder(std::string_view contents);

// For a file that is known not to be a .tflite model. Includes the above.
const char* ExplainNonModel(std::string_view contents, const std::filesystem::path& path);

}  // namespace sprat

#endif  // TOOLKIT_FILES_MISTAKEN_FILE_H_
