#ifndef TOOLKIT_FILES_MODEL_FILE_H_
#define TOOLKIT_FILES_MODEL_FILE_H_

#include <filesystem>
#include <string>

#include "sprat/model/model.h"
#include "toolkit/files/file.h"

namespace sprat {

// A .tflite file whose structure has been checked.
struct ModelFile {
  Bytes bytes() const { return AsBytes(contents); }

  std::string contents;
};

// Throws an Error that names the file and what is wrong with it.
ModelFile ReadModelFile(const std::filesystem::path& path);

// A view of `bytes`. Throws unless they are a well-formed model.
Model OpenModel(Bytes bytes);

}  // namespace sprat

#endif  // TOOLKIT_FILES_MODEL_FILE_H_
