#include "toolkit/check/check.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "compiler/catalog/catalog.h"
#include "compiler/error.h"
#include "compiler/pipeline.h"
#include "compiler/printable.h"
#include "sprat/status_text.h"
#include "toolkit/inspect/wording.h"
#include "toolkit/quantize/quantize.h"
#include "toolkit/run/device_run.h"
#include "toolkit/system/process.h"
#include "toolkit/text/quantity.h"

namespace sprat {
namespace {

bool IsReferenceKernel(const std::string& name) {
  const KernelDescriptor* kernel = FindKernel(name);
  return kernel != nullptr && !kernel->tuned();
}

// For the loader and the C library.
constexpr uint64_t kAmpleOtherCodeBytes = 128 << 10;

class Checker {
 public:
  Checker(Bytes model, const CheckOptions& options, CheckResult* result)
      : model_(model), build_(options.build), options_(options), result_(*result) {}

  void Run(const ModelDescription& description) {
    const PlannedModel& planned = result_.planned.emplace(PlanModel(model_, description, build_));
    result_.memory = {CompiledNeed(build_.interpreter ? MakePlan(model_, build_) : planned.plan,
                                   build_.machine.core),
                      InterpretedNeed(model_, build_)};
    FindSlowLayers(planned);
    FindFailures(planned, description);
    const MemoryNeed& need = result_.memory[build_.interpreter ? 1 : 0];
    if (result_.limits.ram_bytes) CheckRam(need, *result_.limits.ram_bytes);
    if (result_.limits.flash_bytes) CheckFlash(planned, need, *result_.limits.flash_bytes);
    if (CanPredict(build_)) {
      result_.predicted.emplace(Predict(planned)).clock_hz = build_.machine.clock_hz();
    }
    if (options_.predict_int8) PredictInt8(planned);
    if (build_.machine.board && !build_.machine.board->advice.empty()) {
      result_.findings.warnings.push_back(Printable(build_.machine.board->advice));
    }
  }

 private:
  // `quantize` takes the main subgraph, with its stored shapes.
  void PredictInt8(const PlannedModel& planned) {
    const bool has_float_layer = std::ranges::any_of(planned.layers, [](const PlannedLayer& layer) {
      return layer.arithmetic.macs > 0 && !layer.calls.empty() && layer.calls[0].is_float;
    });
    if (!has_float_layer || !build_.input_shapes.empty() || !build_.signature.empty()) return;
    if (const std::optional<CompiledCost> cost = PredictInt8Cost(model_, build_.machine)) {
      result_.int8 = {build_.machine.name(), PredictCost(model_, build_.machine), *cost};
    }
  }

  void FindFailures(const PlannedModel& planned, const ModelDescription& description) {
    const std::vector<PlanStep>& steps = planned.plan.entries[0].steps;
    const auto place = [](const PlanStep& step) {
      return fmt::format("operator {} ({})", OperatorLabel(step.subgraph, step.operators.at(0)),
                         step.op_name);
    };
    if (const std::optional<DryRun::Fault>& fault = planned.dry_run.fault) {
      result_.findings.blockers.push_back(fmt::format(
          "{} fails in every invocation: {}", place(steps[fault->step]), CodeText(fault->code)));
      return;
    }
    for (const size_t index : planned.dry_run.shape_conditions) {
      const PlanStep& step = steps[index];
      const SubgraphDescription& subgraph = description.subgraphs[step.subgraph];
      const OperatorDescription& op = subgraph.operators[step.operators.at(0)];
      const int32_t output = op.outputs.empty() ? op.inputs.back() : op.outputs[0];
      std::string condition = fmt::format("the data gives {} the shape {}", place(step),
                                          ShapeText(subgraph.tensors[output].shape));
      // A subgraph has steps for each place that calls it.
      if (stated_.insert(condition).second) result_.conditions.push_back(std::move(condition));
    }
  }

  void FindSlowLayers(const PlannedModel& planned) {
    int float_layers = 0;
    for (const PlannedLayer& layer : planned.layers) {
      if (layer.calls.empty() || layer.arithmetic.operations() == 0) continue;
      float_layers += layer.calls[0].is_float ? 1 : 0;
      if (layer.arithmetic.macs == 0) continue;
      const std::string& kernel = layer.calls[0].kernel;
      if (IsReferenceKernel(kernel)) {
        result_.slow_layers.push_back({layer.Label(), layer.name, kernel, layer.arithmetic.macs});
      }
    }
    if (float_layers > 0 && !build_.machine.core.has_float_unit) {
      result_.findings.warnings.push_back(
          fmt::format("{} of the layers compute in float32, which {} does in software",
                      float_layers, build_.machine.core.name));
    }
  }

  // What else to try, for a build that needs more than `limit`.
  std::string RamAdvice(uint32_t limit) const {
    if (build_.interpreter && result_.memory[0].ram_bytes <= limit) return "it fits if compiled";
    CompileOptions frugal = build_;
    frugal.goal = Goal::kRam;
    frugal.ram_limit.reset();
    const uint32_t least = CompiledNeed(MakePlan(model_, frugal), build_.machine.core).ram_bytes;
    if (least <= limit) return fmt::format("it fits if compiled with --ram-limit {}", limit);
    return fmt::format("the least, compiled with --optimize ram, is {}", Grouped(least));
  }

  void CheckRam(const MemoryNeed& need, uint32_t limit) {
    if (need.ram_bytes <= limit) return;
    result_.findings.blockers.push_back(
        fmt::format("needs {} bytes of RAM, {} over the limit of {}; {}", Grouped(need.ram_bytes),
                    Grouped(need.ram_bytes - limit), Grouped(limit), RamAdvice(limit)));
  }

  void CheckFlash(const PlannedModel& planned, const MemoryNeed& need, uint32_t limit) {
    if (need.constant_bytes > limit) {
      result_.findings.blockers.push_back(
          fmt::format("needs {} bytes of flash for constants alone, over the limit of {}",
                      Grouped(need.constant_bytes), Grouped(limit)));
      return;
    }
    if (!options_.build_firmware) return;
    try {
      result_.flash_bytes = MeasureFootprint(model_, build_).flash_bytes;
    } catch (const Error& error) {
      // A gate that cannot measure must not pass. A board with room to spare needs no compiler.
      const uint64_t ample = need.constant_bytes + 2 * planned.CodeBytes() + kAmpleOtherCodeBytes;
      const bool passes = dynamic_cast<const MissingProgram*>(&error) != nullptr &&
                          !options_.limits.flash_bytes && ample <= limit;
      (passes ? result_.findings.warnings : result_.findings.blockers)
          .push_back(fmt::format("the size of the code is {}: {}",
                                 passes ? "estimated to fit" : "unknown", error.what()));
      return;
    }
    if (*result_.flash_bytes <= limit) return;
    result_.findings.blockers.push_back(fmt::format(
        "needs {} bytes of flash, {} over the limit of {}", Grouped(*result_.flash_bytes),
        Grouped(*result_.flash_bytes - limit), Grouped(limit)));
  }

  Bytes model_;
  const CompileOptions& build_;
  const CheckOptions& options_;
  CheckResult& result_;
  std::set<std::string> stated_;
};

}  // namespace

Limits Limits::On(const Machine& machine) const {
  if (!machine.board) return *this;
  return {ram_bytes.value_or(machine.board->ram_bytes),
          flash_bytes.value_or(machine.board->flash_bytes)};
}

CheckResult CheckModel(Bytes model, const CheckOptions& options) {
  return CheckModel(model, DescribeModel(model, options.build.input_shapes), options);
}

CheckResult CheckModel(Bytes model, const ModelDescription& description,
                       const CheckOptions& options) {
  CheckResult result{options.build.machine, options.build.interpreter,
                     FindProblems(model, options.build), options.limits.On(options.build.machine)};
  if (!result.ok()) return result;
  try {
    Checker(model, options, &result).Run(description);
  } catch (const Error& error) {
    result.findings.blockers.emplace_back(error.what());
  }
  return result;
}

}  // namespace sprat
