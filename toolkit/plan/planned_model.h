// A build's plan, regrouped by the layers of the user's model.
#ifndef TOOLKIT_PLAN_PLANNED_MODEL_H_
#define TOOLKIT_PLAN_PLANNED_MODEL_H_

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "compiler/compile.h"
#include "compiler/cost/cost_model.h"
#include "compiler/plan/dry_run.h"
#include "compiler/plan/plan.h"
#include "toolkit/inspect/description.h"

namespace sprat {

// An operator, or several that the compiler merged.
struct PlannedLayer {
  // How hooks and logs name it: its first operator, or -1 for steps that the compiler added.
  int32_t key() const { return operators.empty() ? -1 : operators[0]; }
  // "7", "7-9+12", or "2:7" in subgraph 2.
  std::string Label() const;
  // Separated by commas.
  std::string Kernels() const;

  int32_t subgraph = 0;
  std::vector<int32_t> operators;
  std::string name;
  std::string inputs;  // These three are for a person.
  std::string outputs;
  std::string options;
  RunCount runs;                  // In an invocation. The next two cover them all.
  Arithmetic arithmetic;          // As the model defines it.
  std::vector<KernelCall> calls;  // None if it has no step.
  uint64_t constant_bytes = 0;    // As its kernels store them.
  uint64_t live_bytes = 0;        // The most activations and state in use while it runs.
  int32_t stream = -1;            // Layers that run together in bands of rows share a number.
};

struct PlannedModel {
  // Null if there is none.
  const PlannedLayer* Find(int32_t subgraph, int32_t key) const;
  CostModel costs() const { return CostModel(build.machine, build.costs.get()); }
  // Of its kernels, as the cost table has them.
  uint64_t CodeBytes() const;

  CompileOptions build;
  Plan plan;                         // Laid out only if compiled.
  std::vector<PlannedLayer> layers;  // In the model's order.
  // The work between kernels.
  KernelCall dispatch;
  KernelCall dispatch_per_turn;
  std::vector<KernelCall> streams;
  DryRun dry_run;  // Of the plan's first entry.
  bool has_control_flow = false;
  // Subgraphs that run in the first invocation alone. They have no layers.
  std::set<int32_t> initializers;
};

// `description` is that of `model` with the build's input shapes. Throws Error.
PlannedModel PlanModel(Bytes model, const ModelDescription& description,
                       const CompileOptions& build);
// The same for a plan that exists.
PlannedModel GroupByLayer(Plan plan, const ModelDescription& description,
                          const CompileOptions& build);

}  // namespace sprat

#endif  // TOOLKIT_PLAN_PLANNED_MODEL_H_
