// Presents the result of a run.
#ifndef TOOLKIT_RUN_RUN_OUTPUT_H_
#define TOOLKIT_RUN_RUN_OUTPUT_H_

#include <filesystem>
#include <string>

#include "toolkit/run/run.h"
#include "toolkit/text/json.h"

namespace sprat {

// Writes output_N.npy for each output.
void WriteOutputs(const RunResult& result, const std::filesystem::path& folder);

struct RunDetail {
  bool values = true;
  uint32_t functions = 0;  // How many of the costliest to list.
};

Json ToJson(const RunResult& result, const RunDetail& detail = {});
// Long outputs and long sequences are cut short.
std::string ToText(const RunResult& result, const RunDetail& detail = {});

}  // namespace sprat

#endif  // TOOLKIT_RUN_RUN_OUTPUT_H_
