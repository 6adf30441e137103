// Fits a core's built-in cost table on generated layers, run in QEMU. From the project's root:
//
//   build/fit_cost_tables CORE [PATTERN]
//
// With a pattern, it fits just the tuned and fused kernels whose names hold it.
#include <fmt/core.h>

#include <cstdio>
#include <string_view>

#include "bench/cost_tables/formula_search.h"
#include "bench/cost_tables/sampler.h"
#include "compiler/error.h"
#include "compiler/json.h"
#include "compiler/target/cores.h"
#include "toolkit/files/file.h"

namespace sprat {
namespace {

// Its caches are so small that every kernel shows how it misses them.
Machine ProbeFor(const Core& core) {
  const FlashTiming flash = {.read_bytes = 8,
                             .wait_cycles = 5,
                             .line_bytes = 32,
                             .code_cache = {kFittedCodeCacheBytes, 32},
                             .data_cache = Cache{256, 8}};
  return {core, Board{.name = "probe",
                      .clock_hz = 1e8,
                      .ram_bytes = INT32_MAX,
                      .flash_bytes = INT32_MAX,
                      .flash = flash}};
}

// A line for each formula keeps the file short, and its changes readable.
std::string TableText(const CostTable& table) {
  const Json json = ToJson(table);
  std::string text;
  for (const auto& [name, member] : AsObject(json)) {
    text += fmt::format("{}\n  \"{}\": ", text.empty() ? "{" : ",", name);
    if (name != "kernels" && name != "memory" && name != "code") {
      text += CompactJsonText(member);
      continue;
    }
    char before = '{';
    for (const auto& [key, value] : AsObject(member)) {
      text += fmt::format("{}\n    \"{}\": {}", std::exchange(before, ','), key,
                          CompactJsonText(value));
    }
    text += "\n  }";
  }
  return text + "\n}\n";
}

// Those that were measured again lose their earlier sizes.
void ReplaceCode(const std::vector<SharedCode>& measured, std::vector<SharedCode>& code) {
  std::map<std::set<std::string>, uint32_t> bytes;
  for (SharedCode& part : code) {
    for (const SharedCode& newer : measured) {
      for (const std::string& kernel : newer.kernels) part.kernels.erase(kernel);
    }
    if (!part.kernels.empty()) bytes[part.kernels] += part.bytes;
  }
  code = measured;
  for (const auto& [kernels, total] : bytes) code.push_back({total, kernels});
}

void FitCore(const Core& core, const char* pattern) {
  const Machine probe = ProbeFor(core);
  Sampler sampler(probe);
  const std::regex wanted(pattern != nullptr ? pattern : "");
  for (const KernelDescriptor* kernel : TunedKernelsFor(core.target)) {
    if (std::regex_search(kernel->name, wanted)) {
      sampler.AddTunedKernel(*kernel);
    }
  }
  sampler.AddExtensionKernels(wanted);
  if (pattern == nullptr) {
    sampler.AddReferenceKernels();
    sampler.AddDrivers();
  }
  sampler.RunLayers();

  const CostTable& earlier = BuiltInCostTable(core.target);
  CostTable table =
      pattern != nullptr ? earlier : CostTable{.name = "built in, fitted to modelled cycles"};
  ReplaceCode(sampler.Code(), table.code);
  const CostModel costs(probe, &table);
  std::vector<CostSample> samples = sampler.samples();
  for (CostSample& sample : samples) {
    for (KernelCall& call : sample.calls) call.workload = costs.InCaches(call);
  }
  SearchFormulas(samples, probe.board.value().flash, table);
  if (pattern != nullptr) {  // So few kernels say nothing of the others.
    table.general = earlier.general;
    table.general_float = earlier.general_float;
  }
  WriteFile(fmt::format("runtime/sprat/backends/{}/costs/{}.json", BackendOf(core.target).folder,
                        TargetName(core.target)),
            TableText(table));
  fmt::print("{}", ToText(AssessFit(costs, samples)));
}

}  // namespace
}  // namespace sprat

int main(int argc, char** argv) try {
  if (argc < 2 || argc > 3) throw sprat::Error("usage: fit_cost_tables CORE [PATTERN]");
  sprat::FitCore(sprat::FindCore(argv[1]), argc > 2 ? argv[2] : nullptr);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
