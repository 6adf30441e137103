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

Json ToJson(const RunResult& result, bool with_values = true);
// Long outputs and long sequences are cut short.
std::string ToText(const RunResult& result, bool with_values = true);

}  // namespace sprat

#endif  // TOOLKIT_RUN_RUN_OUTPUT_H_
