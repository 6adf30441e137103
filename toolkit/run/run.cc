#include "toolkit/run/run.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/error.h"
#include "toolkit/run/feed.h"
#include "toolkit/run/interpreter_options.h"

namespace sprat {
namespace {

// A result with all but the outputs' data.
RunResult EmptyResult(const HostInterpreter& interpreter, const Feed& feed) {
  RunResult result{.ports = LoadedPorts(*interpreter),
                   .is_sequence = feed.is_sequence(),
                   .invocations = feed.invocations(),
                   .arena_bytes = interpreter->memory_use().arena_bytes,
                   .warnings = interpreter.warnings()};
  for (const PortInfo& port : result.ports.outputs) {
    Array& output = result.outputs.emplace_back(Array{port.type, port.shape});
    if (feed.is_sequence()) output.shape.insert(output.shape.begin(), feed.invocations());
  }
  return result;
}

void Interpret(Interpreter& interpreter, const Feed& feed, RunResult& result) {
  for (int64_t invocation = 0; invocation < feed.invocations(); ++invocation) {
    for (int i = 0; i < interpreter.input_count(); ++i) {
      std::ranges::copy(feed.Data(i, invocation), static_cast<char*>(interpreter.input_data(i)));
    }
    if (const Status status = interpreter.Invoke(); !status.ok()) {
      throw Error(feed.is_sequence()
                      ? fmt::format("invocation {}: {}", invocation, ToString(status))
                      : ToString(status));
    }
    for (int i = 0; i < interpreter.output_count(); ++i) {
      result.outputs[i].data.append(static_cast<const char*>(interpreter.output_data(i)),
                                    result.ports.outputs[i].bytes());
    }
  }
}

}  // namespace

RunResult Run(Bytes model, const std::vector<Array>& inputs, const RunOptions& options) {
  CompileOptions build = options.build;
  if (build.target != Target::kHost) throw Error("only the host target can run a model");
  const Feed feed(inputs, StoredPorts(model, build.signature), build.input_shapes);
  build.input_shapes = feed.input_shapes();

  InterpreterOptions load(build);
  load->arena_bytes = options.arena_bytes;
  HostInterpreter interpreter(model, *load);
  if (!build.signature.empty()) Check(interpreter->SelectSignature(build.signature.c_str()));
  RunResult result = EmptyResult(interpreter, feed);
  Interpret(*interpreter, feed, result);
  return result;
}

}  // namespace sprat
