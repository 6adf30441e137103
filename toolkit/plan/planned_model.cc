#include "toolkit/plan/planned_model.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "compiler/cost/step_calls.h"
#include "compiler/interpreter_options.h"
#include "compiler/pipeline.h"
#include "compiler/plan/lifetimes.h"
#include "compiler/plan/lower.h"
#include "toolkit/inspect/subgraph_runs.h"
#include "toolkit/inspect/wording.h"

namespace sprat {
namespace {

using Place = std::pair<int32_t, int32_t>;  // A subgraph, and a PlannedLayer::key.

// The operator, of those that the step stands for, that gives it its name.
const OperatorDescription& MainOperator(const PlanStep& step, const ModelDescription& model) {
  const std::vector<OperatorDescription>& operators = model.subgraphs[step.subgraph].operators;
  for (const int32_t index : step.operators) {
    if (operators[index].code == step.op) return operators[index];
  }
  return operators[step.operators[0]];
}

Plan PlanFor(Bytes model, const CompileOptions& build) {
  if (!build.interpreter) return MakePlan(model, build);
  Plan plan = Lower(model, *InterpreterOptions(build));
  SelectEntry(plan, build.signature);
  return plan;
}

class LayerGatherer {
 public:
  LayerGatherer(const ModelDescription& model, PlannedModel* planned)
      : model_(model), plan_(planned->plan), planned_(planned) {}

  void Gather() {
    const PlanEntry& entry = plan_.entries[0];
    const LiveBytes live = ComputeLiveBytes(plan_, entry, ComputeLifetimes(plan_, entry));
    const uint64_t state_bytes = StateBytes();
    planned_->dispatch = {.kernel = planned_->build.interpreter ? "Interpreter" : "RunSteps"};
    planned_->dispatch_per_turn = {.kernel = planned_->dispatch.kernel, .per_turn = true};
    planned_->dry_run = DryRunOf(plan_, entry);
    const std::vector<RunCount>& counts = planned_->dry_run.counts;
    subgraph_runs_ = CountSubgraphRuns(model_, entry, counts);
    uint32_t skip_to = 0;  // The label after an initializer's steps.
    for (size_t i = 0; i < entry.steps.size(); ++i) {
      const PlanStep& step = entry.steps[i];
      if (step.label == skip_to) skip_to = 0;
      if (skip_to != 0) {
        planned_->initializers.insert(step.subgraph);
        continue;
      }
      AddStep(step, counts[i], live.least[i + 1] + state_bytes);
      if (step.op == Op::kCallOnce) skip_to = step.jump;
    }
    AddFreeOperators(static_cast<int32_t>(entry.subgraph));
    for (auto& [place, layer] : layers_) planned_->layers.push_back(std::move(layer));
  }

 private:
  uint64_t StateBytes() const {
    if (!planned_->build.interpreter) return plan_.scratch_offset - plan_.state_offset;
    uint64_t bytes = 0;
    for (const PlanBuffer& buffer : plan_.buffers) {
      if (buffer.kind == PlanBuffer::Kind::kState) bytes += buffer.bytes;
    }
    return bytes;
  }

  void AddStep(const PlanStep& step, const RunCount& runs, uint64_t live_bytes) {
    if (step.label != 0) return;
    planned_->has_control_flow |= step.jump != 0 && step.op != Op::kCallOnce;
    const auto times = static_cast<double>(runs.times);
    (runs.per_turn ? planned_->dispatch_per_turn : planned_->dispatch).workload[Size::kRows] +=
        times;
    const auto repeated = [&](KernelCall call) {
      call.times *= times;
      call.per_turn = runs.per_turn;
      return call;
    };
    if (step.members.empty()) {
      LayerOf(step, live_bytes).calls.push_back(repeated(CallOf(step, plan_)));
      return;
    }
    const StreamCalls calls = CallsOfStream(step, plan_, planned_->costs());
    for (size_t i = 0; i < step.members.size(); ++i) {
      PlannedLayer& layer = LayerOf(step.members[i], live_bytes);
      for (const KernelCall& call : calls.members[i]) layer.calls.push_back(repeated(call));
      layer.stream = static_cast<int32_t>(planned_->streams.size());
    }
    planned_->streams.push_back(repeated(calls.driver));
  }

  PlannedLayer& LayerOf(const PlanStep& step, uint64_t live_bytes) {
    const Place place =
        step.operators.empty() ? Place(0, -1) : Place(step.subgraph, step.operators[0]);
    if (!layers_.contains(place)) {
      layers_[place] = step.operators.empty()
                           ? PlannedLayer{.name = "(memory plan)"}
                           : Describe(step.subgraph, step.operators, MainOperator(step, model_));
    }
    PlannedLayer& layer = layers_[place];
    layer.live_bytes = std::max(layer.live_bytes, live_bytes);
    for (const PlanUse& use : step.uses) {
      if (plan_.buffers[use.buffer].kind == PlanBuffer::Kind::kConstant) {
        layer.constant_bytes += use.bytes;
      }
    }
    return layer;
  }

  PlannedLayer Describe(int32_t in_subgraph, const std::vector<int32_t>& operators,
                        const OperatorDescription& main) {
    const SubgraphDescription& subgraph = model_.subgraphs[in_subgraph];
    PlannedLayer layer{in_subgraph,
                       operators,
                       main.name,
                       ShapesText(subgraph, subgraph.operators[operators.front()].inputs),
                       ShapesText(subgraph, subgraph.operators[operators.back()].outputs),
                       BriefOptions(main, subgraph),
                       subgraph_runs_[in_subgraph]};
    for (const int32_t index : operators) {
      if (covered_.emplace(in_subgraph, index).second) {
        layer.arithmetic += Repeat(subgraph.operators[index].arithmetic, layer.runs);
      }
    }
    return layer;
  }

  // Those that were folded, removed, or need no step.
  void AddFreeOperators(int32_t entry_subgraph) {
    std::set<int32_t> subgraphs = {entry_subgraph};
    for (const auto& [subgraph, op] : covered_) subgraphs.insert(subgraph);
    for (const int32_t subgraph : subgraphs) {
      const std::vector<OperatorDescription>& operators = model_.subgraphs[subgraph].operators;
      for (int32_t i = 0; i < std::ssize(operators); ++i) {
        if (!covered_.contains({subgraph, i})) {
          layers_[{subgraph, i}] = Describe(subgraph, {i}, operators[i]);
        }
      }
    }
  }

  const ModelDescription& model_;
  const Plan& plan_;
  PlannedModel* planned_;
  std::vector<RunCount> subgraph_runs_;
  std::map<Place, PlannedLayer> layers_;
  std::set<Place> covered_;  // The operators that a layer stands for.
};

}  // namespace

std::string PlannedLayer::Label() const {
  if (operators.empty()) return {};
  std::string label = OperatorLabel(subgraph, operators[0]);
  for (size_t i = 1; i < operators.size(); ++i) {
    const bool continues = operators[i] == operators[i - 1] + 1;
    if (continues && i + 1 < operators.size() && operators[i + 1] == operators[i] + 1) continue;
    label += fmt::format("{}{}", continues ? '-' : '+', operators[i]);
  }
  return label;
}

std::string PlannedLayer::Kernels() const {
  std::vector<std::string> names;
  for (const KernelCall& call : calls) {
    if (std::ranges::find(names, call.kernel) == names.end()) names.push_back(call.kernel);
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

uint64_t PlannedModel::CodeBytes() const {
  std::set<std::string> kernels;
  for (const PlanEntry& entry : plan.entries) {
    for (const PlanStep& step : entry.steps) {
      kernels.insert(step.kernel.name);
      for (const PlanStep& member : step.members) kernels.insert(member.kernel.name);
    }
  }
  return std::llround(costs().CodeBytesOf(kernels));
}

const PlannedLayer* PlannedModel::Find(int32_t subgraph, int32_t key) const {
  const auto place_of = [](const PlannedLayer& layer) {
    return Place(layer.subgraph, layer.key());
  };
  const Place wanted(key < 0 ? 0 : subgraph, key);
  const auto found = std::ranges::lower_bound(layers, wanted, {}, place_of);
  return found != layers.end() && place_of(*found) == wanted ? &*found : nullptr;
}

PlannedModel PlanModel(Bytes model, const ModelDescription& description,
                       const CompileOptions& build) {
  return GroupByLayer(PlanFor(model, build), description, build);
}

PlannedModel GroupByLayer(Plan plan, const ModelDescription& description,
                          const CompileOptions& build) {
  PlannedModel planned{build, std::move(plan)};
  LayerGatherer(description, &planned).Gather();
  return planned;
}

}  // namespace sprat
