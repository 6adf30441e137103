#include "toolkit/run/device_run.h"

#include <fmt/core.h>

#include <algorithm>

#include "boards/harness/job.h"
#include "compiler/error.h"
#include "sprat/status_text.h"
#include "toolkit/text/quantity.h"

namespace sprat {
namespace {

constexpr const char* kHarness = "boards/harness/run_main.c";

struct Invocations {
  const Ports& ports;
  const Feed& feed;
  bool warm_up;
};

FileSet WithHarness(FileSet sources) {
  AddEmbeddedFile(kHarness, sources);
  return sources;
}

template <typename T>
void AppendBytes(std::string& bytes, const T& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof(value));
}

std::string JobFile(const Invocations& job) {
  std::string file;
  const uint32_t warm_ups = job.warm_up ? 1 : 0;
  AppendBytes(file, Job{warm_ups, warm_ups + static_cast<uint32_t>(job.feed.invocations()),
                        static_cast<uint32_t>(job.ports.inputs.size()),
                        static_cast<uint32_t>(job.ports.outputs.size())});
  for (const auto* ports : {&job.ports.inputs, &job.ports.outputs}) {
    for (const PortInfo& port : *ports) AppendBytes(file, static_cast<uint32_t>(port.bytes()));
  }
  for (int64_t invocation = -int64_t{warm_ups}; invocation < job.feed.invocations(); ++invocation) {
    for (size_t i = 0; i < job.ports.inputs.size(); ++i) {
      file += job.feed.Data(i, std::max<int64_t>(invocation, 0));
    }
  }
  return file;
}

JobReport CheckedReport(const std::string& target, uint32_t arena_bytes,
                        const Execution& execution) {
  JobReport report = {kJobFileFailed};
  const auto file = execution.files.find("report.bin");
  if (file != execution.files.end() && file->second.size() == sizeof(report)) {
    report = LoadUnaligned<JobReport>(file->second.data());
  }
  const char* cause = CodeText(static_cast<Code>(report.code));
  const std::string arena = Grouped(arena_bytes);
  switch (report.outcome) {
    case kJobDone:
      return report;
    case kJobNoRam:
      throw Error(
          fmt::format("the emulated {} has no room for an arena of {} bytes", target, arena));
    case kJobInitFailed:
      throw Error(fmt::format("on {}, the model did not load: {}", target, cause));
    case kJobInvokeFailed:
      throw Error(fmt::format("on {}, invocation {} failed: {}", target, report.invocation, cause));
    case kJobStrayWrite:
      throw Error(fmt::format("on {}, the model wrote outside its arena", target));
    default:
      throw Error(fmt::format("the firmware for {} could not use its files; is the disk full?\n{}",
                              target, execution.console));
  }
}

void SplitOutputs(const Invocations& job, bool has_lengths, DeviceResult& result) {
  const std::string& bytes = result.execution.files["output.bin"];
  std::vector<std::string>& outputs = result.outputs;
  outputs.resize(job.ports.outputs.size());
  size_t at = job.warm_up ? bytes.size() / (job.feed.invocations() + 1) : 0;
  for (int64_t invocation = 0; invocation < job.feed.invocations(); ++invocation) {
    for (size_t i = 0; i < outputs.size(); ++i) {
      outputs[i].append(bytes, at, job.ports.outputs[i].bytes());
      at += job.ports.outputs[i].bytes();
      if (!has_lengths) continue;
      result.lengths[i].push_back(LoadUnaligned<int32_t>(bytes.data() + at));
      at += sizeof(int32_t);
    }
  }
}

DeviceCost MeanCost(const Execution& execution, uint64_t invocations) {
  Work total;
  std::map<std::string, Work> by_function;
  for (const auto& [account, functions] : execution.accounts) {
    for (const auto& [function, work] : functions) {
      by_function[function] += work;
      total += work;
    }
  }
  DeviceCost cost{total.MeanOver(invocations)};
  for (const auto& [function, work] : by_function) {
    cost.functions.push_back({function, work.MeanOver(invocations)});
  }
  std::ranges::stable_sort(cost.functions, std::greater<>(),
                           [](const FunctionWork& entry) { return entry.work.cycles; });
  return cost;
}

}  // namespace

void ResizeArena(uint32_t bytes, GeneratedCode& code) {
  code.files.at("model.h") +=
      fmt::format("#undef MODEL_ARENA_BYTES\n#define MODEL_ARENA_BYTES {}U\n", bytes);
  code.arena_bytes = bytes;
}

DeviceModel::DeviceModel(const Machine& machine, GeneratedCode code)
    : target_(machine.name()),
      arena_bytes_(code.arena_bytes),
      has_lengths_(code.files.at("model.h").find("\n#define MODEL_HAS_OUTPUT_LENGTHS") !=
                   std::string::npos),
      firmware_(machine, WithHarness(std::move(code.files))) {}

DeviceResult DeviceModel::Run(const Ports& ports, const Feed& feed, double timeout_seconds,
                              bool warm_up) const {
  const Invocations job{ports, feed, warm_up};
  DeviceResult result{.execution = firmware_.Run({{"job.bin", JobFile(job)}}, timeout_seconds)};
  const JobReport report = CheckedReport(target_, arena_bytes_, result.execution);
  SplitOutputs(job, has_lengths_, result);
  if (firmware_.footprint() != nullptr) {
    result.cost = MeanCost(result.execution, feed.invocations());
    result.cost->footprint = *firmware_.footprint();
    result.cost->stack_bytes = report.stack_bytes;
  }
  return result;
}

DeviceResult RunOnDevice(DeviceJob job) {
  return DeviceModel(job.machine, std::move(job.code))
      .Run(job.ports, job.feed, job.timeout_seconds, job.warm_up);
}

Footprint MeasureFootprint(Bytes model, CompileOptions build) {
  const Core& core = build.machine.core;
  if (!core.bare()) {
    throw Error(fmt::format("{} names no microcontroller to build for", core.name));
  }
  build.name = "model";
  FileSet sources = WithHarness(Compile(model, build).files);
  const TemporaryFolder folder;
  return Image(core, BuildFirmware(core, std::move(sources), folder.path())).footprint();
}

}  // namespace sprat
