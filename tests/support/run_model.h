// Runs a model on the host for a test. Each function throws Error if a load or invocation fails.
#ifndef TESTS_SUPPORT_RUN_MODEL_H_
#define TESTS_SUPPORT_RUN_MODEL_H_

#include <cstdint>
#include <vector>

#include "compiler/graph/graph.h"
#include "compiler/host_interpreter.h"
#include "tests/support/random.h"

namespace sprat {

// The bytes of each input or output. See Blob::Of and Blob::As for typed values.
using Blobs = std::vector<Blob>;

Blobs RandomInputs(const Interpreter& interpreter, Random& random);

// One invocation.
Blobs InvokeWith(Interpreter& interpreter, const Blobs& inputs);
Blobs RunModel(const std::vector<uint8_t>& model, const Blobs& inputs,
               const HostOptions& options = {});

// The outputs of several invocations, one after the other, with state carried along. Models with
// the same inputs get the same data from one seed.
Blobs RunOnRandomInputs(const std::vector<uint8_t>& model, uint32_t seed, int invocations = 1,
                        const HostOptions& options = {});

}  // namespace sprat

#endif  // TESTS_SUPPORT_RUN_MODEL_H_
