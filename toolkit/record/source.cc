#include "toolkit/record/source.h"

#include <fmt/core.h>

#include <optional>

#include "compiler/error.h"
#include "toolkit/files/file.h"
#include "toolkit/files/input_file.h"
#include "toolkit/record/recording_file.h"

namespace sprat {

std::vector<Recording> RecordSources(const std::vector<RecordSource>& sources,
                                     const std::vector<std::string>& inputs,
                                     std::vector<std::string>& warnings) {
  std::vector<Recording> recordings;
  std::string first_model;
  std::optional<InputFiles> files;
  for (const auto& [path, options] : sources) {
    const std::string contents = ReadFile(path);
    const std::string& signature = options.build.signature;
    try {
      if (IsRecording(contents)) {
        if (options.build.target != Target::kHost || options.build.reference)
          throw Error("it is a recording, so it cannot run on a target or other kernels");
        recordings.push_back(ParseRecording(contents, warnings));
        continue;
      }
      if (!files) {
        first_model = contents;
        files = ReadInputFiles(inputs, StoredPorts(AsBytes(contents), signature).inputs);
        warnings.insert(warnings.end(), files->warnings.begin(), files->warnings.end());
      }
      const std::vector<Array> arrays =
          ConvertInputs(files->arrays, AsBytes(first_model), AsBytes(contents), signature);
      recordings.push_back(Record(AsBytes(contents), arrays, options, warnings));
    } catch (const Error& error) {
      throw Error(fmt::format("{}: {}", path.string(), error.what()));
    }
  }
  if (!files && !inputs.empty()) throw Error("inputs were given, but there is no model to run");
  return recordings;
}

}  // namespace sprat
