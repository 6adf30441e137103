// Loads and invokes well-formed files with wild shapes, types, quantization and options. Each
// family of tuned kernels has to give the reference kernels' integers.
#include "tests/fuzz/distort.h"
#include "tests/fuzz/target.h"
#include "tests/fuzz/wild_graph.h"

namespace sprat {

Outcome TestInput(Bytes input) {
  Choices choices(input);
  TrialOptions options = TrialOptionsFrom(choices.Int(0, (1 << 16) - 1));
  Graph graph = MakeWildGraph(choices);
  Distort(graph, choices);
  const std::vector<uint8_t> file = WriteGraph(graph);
  const Bytes model = AsBytes(file);

  options.reference = true;
  const TrialResult reference = RunTrial(model, options);
  options.reference = false;
  for (const Target target :
       {options.target, Target::kHost, Target::kCortexM3, Target::kCortexM4, Target::kCortexM55}) {
    options.target = target;
    const TrialResult tuned = RunTrial(model, options);
    if (reference.outcome == Outcome::kRan && tuned.outcome == Outcome::kRan &&
        !ComputesFloats(graph) && tuned.outputs != reference.outputs) {
      ReportFinding(std::string(TargetName(target)) + " differs from the reference", graph);
    }
  }
  return reference.outcome;
}

std::vector<uint8_t> MakeInput(Random& random) { return RandomChoices(random); }

}  // namespace sprat
