#include "tests/support/run_model.h"

#include <algorithm>

#include "compiler/error.h"

namespace sprat {

Blobs RandomInputs(const Interpreter& interpreter, Random& random) {
  Blobs inputs;
  for (int i = 0; i < interpreter.input_count(); ++i) {
    const Port port = interpreter.input(i);
    inputs.emplace_back(random.Data(port.type, port.bytes));
  }
  return inputs;
}

Blobs InvokeWith(Interpreter& interpreter, const Blobs& inputs) {
  if (std::ssize(inputs) != interpreter.input_count()) throw Error("wrong number of inputs");
  for (int i = 0; i < interpreter.input_count(); ++i) {
    const Port port = interpreter.input(i);
    if (inputs[i].size() != port.bytes) throw Error("an input has the wrong size");
    std::ranges::copy(inputs[i].bytes(), port.As<uint8_t>());
  }
  Check(interpreter.Invoke());
  Blobs outputs;
  for (int i = 0; i < interpreter.output_count(); ++i) {
    const Port port = interpreter.output(i);
    outputs.emplace_back(Bytes(port.As<uint8_t>(), port.bytes));
  }
  return outputs;
}

Blobs RunModel(const std::vector<uint8_t>& model, const Blobs& inputs, const HostOptions& options) {
  HostInterpreter interpreter(AsBytes(model), options);
  return InvokeWith(*interpreter, inputs);
}

Blobs RunOnRandomInputs(const std::vector<uint8_t>& model, uint32_t seed, int invocations,
                        const HostOptions& options) {
  HostInterpreter interpreter(AsBytes(model), options);
  Random random(seed);
  Blobs all;
  for (int i = 0; i < invocations; ++i) {
    const Blobs outputs = InvokeWith(*interpreter, RandomInputs(*interpreter, random));
    all.insert(all.end(), outputs.begin(), outputs.end());
  }
  return all;
}

}  // namespace sprat
