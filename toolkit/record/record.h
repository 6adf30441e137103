// Runs a model under a Recorder. That takes the interpreter, with the target's own kernels, since
// compiled code no longer has the model's layers.
#ifndef TOOLKIT_RECORD_RECORD_H_
#define TOOLKIT_RECORD_RECORD_H_

#include <string>
#include <vector>

#include "compiler/compile.h"
#include "sprat/resolver.h"
#include "toolkit/emulator/firmware.h"
#include "toolkit/record/recording.h"

namespace sprat {

struct RecordOptions {
  CompileOptions build;
  double timeout_seconds = kDefaultTimeoutSeconds;
  // In place of the built-in operators. For the host alone.
  const Resolver* resolver = nullptr;
};

// `inputs` are as for Run. Throws Error.
Recording Record(Bytes model, const std::vector<Array>& inputs, RecordOptions options,
                 std::vector<std::string>& warnings);

// Quantizes real inputs for a model that takes integers, and the reverse where `source` says how
// they were quantized. Other inputs stay as they are.
std::vector<Array> ConvertInputs(std::vector<Array> inputs, Bytes source, Bytes model,
                                 const std::string& signature = "");

}  // namespace sprat

#endif  // TOOLKIT_RECORD_RECORD_H_
