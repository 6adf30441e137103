// Loads and invokes an untrusted model within bounds. ASan alone cannot see an overrun inside the
// arena, so while a step runs, all activations but those that it declared are poisoned.
#ifndef TESTS_FUZZ_TRIAL_H_
#define TESTS_FUZZ_TRIAL_H_

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/error.h"
#include "compiler/graph/graph.h"
#include "sprat/interpreter.h"

namespace sprat {

inline constexpr uint32_t kFuzzLoopTurns = 8;
inline constexpr int kFuzzInvocations = 2;

enum class Outcome : uint8_t {
  kRefused,  // The load gave an error.
  kTooLong,  // It loaded, but asks for more work than a trial may take.
  kFailed,   // A kernel found a fault in its data.
  kRan,
};

struct TrialOptions {
  Target target = Target::kGeneric;
  Goal goal = Goal::kSpeed;
  bool reference = false;
  bool keep_inputs = false;
  uint32_t input_seed = 0;
};

struct TrialResult {
  Outcome outcome = Outcome::kRefused;
  std::string error;
  // Of the main subgraph, for one invocation after the other.
  std::vector<Blob> inputs;
  std::vector<Blob> outputs;
};

TrialResult RunTrial(Bytes model, const TrialOptions& options);

// Any target, goal and inputs, as the bits of `seed` decide.
TrialOptions TrialOptionsFrom(uint32_t seed);

// Whether an operator computes floats, which kernels may sum in different orders.
bool ComputesFloats(const Graph& graph);

// Prints the finding and the model, and aborts.
[[noreturn]] void ReportFinding(const std::string& finding, const Graph& graph = {});

// Whether `work` returns. An Error is a fair answer to bad input; any other exception is a fault.
template <typename Work>
bool Accepts(Work&& work) {
  try {
    work();
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace sprat

#endif  // TESTS_FUZZ_TRIAL_H_
