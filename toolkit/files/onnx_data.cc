#include "toolkit/files/onnx_data.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "compiler/error.h"
#include "compiler/printable.h"
#include "os/folders.h"

namespace sprat {
namespace {

std::filesystem::path FindDataFile(const std::filesystem::path& model,
                                   const std::string& location) {
  namespace fs = std::filesystem;
  const std::string place = fmt::format("its data file '{}'", Printable(location));
  if (model.empty() || model == "-") {
    throw Error(place + " can only be found from the model's path");
  }
  std::error_code failure;
  const fs::path folder = os::WithoutLinks(fs::absolute(model).parent_path(), failure);
  // On Windows, even to look at a path from a root may be to call another computer.
  const bool is_rooted = fs::path(location).has_root_path();
  const fs::path file = is_rooted || failure ? "" : os::WithoutLinks(folder / location, failure);
  if (is_rooted || failure || std::ranges::mismatch(folder, file).in1 != folder.end()) {
    throw Error(place + " lies outside the model's folder");
  }
  if (!fs::is_regular_file(file, failure)) throw Error(place + " is not beside the model");
  return file;
}

}  // namespace

ExternalData DataBeside(const std::filesystem::path& model,
                        std::vector<std::filesystem::path>* used) {
  return [model, used](const std::string& location, uint64_t offset, uint64_t bytes) {
    const std::filesystem::path path = FindDataFile(model, location);
    if (std::ranges::count(*used, path) == 0) used->push_back(path);
    const uint64_t size = std::filesystem::file_size(path);
    if (offset > size || bytes > size - offset) {
      throw Error(fmt::format("its data file '{}' is cut short", Printable(location)));
    }
    std::vector<uint8_t> data(bytes);
    std::ifstream file(path, std::ios::binary);
    if (!file.seekg(static_cast<std::streamoff>(offset))
             .read(reinterpret_cast<char*>(data.data()), std::ssize(data))) {
      throw Error(fmt::format("cannot read its data file '{}'", Printable(location)));
    }
    return Blob(std::move(data));
  };
}

}  // namespace sprat
