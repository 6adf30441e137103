#include "toolkit/files/model_file.h"

#include "compiler/error.h"
#include "sprat/base/limits.h"

namespace sprat {

ModelFile ReadModelFile(const std::filesystem::path& path) {
  ModelFile file{ReadFile(path, kMaxModelBytes)};
  const Status status = Model().Open(file.bytes());
  if (!status.ok()) throw Error(path.string() + ": " + ToString(status));
  return file;
}

Model OpenModel(Bytes bytes) {
  Model model;
  Check(model.Open(bytes));
  return model;
}

}  // namespace sprat
