#ifndef TOOLKIT_RUN_INTERPRETER_OPTIONS_H_
#define TOOLKIT_RUN_INTERPRETER_OPTIONS_H_

#include <vector>

#include "compiler/compile.h"
#include "compiler/host_interpreter.h"

namespace sprat {

// The interpreter's options that match a build's, with the memory that they point to.
class InterpreterOptions {
 public:
  explicit InterpreterOptions(const CompileOptions& build);
  InterpreterOptions(const InterpreterOptions&) = delete;
  InterpreterOptions& operator=(const InterpreterOptions&) = delete;

  HostOptions& operator*() { return options_; }
  HostOptions* operator->() { return &options_; }

 private:
  std::vector<InputShape> input_shapes_;
  std::vector<AlignedBytes> regions_;
  std::vector<MutableBytes> region_spans_;
  HostOptions options_;
};

}  // namespace sprat

#endif  // TOOLKIT_RUN_INTERPRETER_OPTIONS_H_
