#include "bench/cost_tables/sampler.h"

#include <algorithm>

#include "bench/cost_tables/random_layers.h"
#include "compiler/error.h"
#include "compiler/host_interpreter.h"
#include "sprat/operators.h"
#include "tests/fuzz/wild_graph.h"
#include "toolkit/data/random_input.h"

namespace sprat {
namespace {

constexpr size_t kLayersPerFirmware = 1000;
constexpr uint32_t kMostLayerBytes = 100000;
constexpr int kMostAttempts = 4000;
constexpr uint32_t kPlainLayers = 4000;
constexpr uint32_t kChains = 16;

// The kernels of convolutions take most of a model's time, and have the most paths.
int SamplesWanted(const KernelDescriptor& kernel) {
  const Op op = kernel.operators[0];
  const bool convolves =
      op == Op::kConv2d || op == Op::kDepthwiseConv2d || op == Op::kTransposeConv;
  if (!kernel.prepare_source.empty()) return convolves ? 45 : 30;
  return convolves && !kernel.name.starts_with("Dense") ? 110 : 45;
}

// An input whose zero point is the least value follows a ReLU, which is taken to zero half of it.
std::vector<Array> UsualInputs(const std::vector<PortInfo>& ports) {
  std::vector<Array> inputs = RandomInputs(ports, 0);
  for (size_t i = 0; i < ports.size(); ++i) {
    if (ports[i].zero_point != INT8_MIN) continue;
    for (char& value : inputs[i].data) {
      value = static_cast<char>(INT8_MIN + std::max<int>(static_cast<int8_t>(value), 0));
    }
  }
  return inputs;
}

// Some kernels fail on data such as a zero divisor or a wild index, so this tries tamer data too.
// Empty if the layer fails on all, or is too large.
std::vector<Array> InputsThatRun(const Graph& layer) {
  const std::vector<uint8_t> file = WriteGraph(layer);
  const HostOptions options = {{.compiler_extensions = true}};
  if (HostInterpreter(AsBytes(file), options)->memory_use().activation_bytes > kMostLayerBytes) {
    return {};
  }
  std::vector<Array> inputs = UsualInputs(StoredPorts(AsBytes(file)).inputs);
  for (const char tame : {'\x7f', '\0', '\0'}) {
    HostInterpreter interpreter(AsBytes(file), options);
    for (int i = 0; i < std::ssize(inputs); ++i) {
      std::ranges::copy(inputs[i].data, interpreter->input(i).As<char>());
    }
    if (interpreter->Invoke().ok()) return inputs;
    for (Array& input : inputs) std::ranges::fill(input.data, tame);
  }
  return {};
}

// Metadata, blocks and control flow name tensors by numbers that a batch would change.
bool CanJoinOthers(const Graph& layer) {
  return layer.subgraphs.size() == 1 && layer.metadata.empty() &&
         layer.subgraphs[0].operators.size() == 1 &&
         std::ranges::none_of(layer.subgraphs[0].tensors,
                              [](const GraphTensor& tensor) { return tensor.blocks.has_value(); });
}

}  // namespace

bool Sampler::Queue(const Graph& layer, size_t offer) {
  std::vector<Array> inputs = InputsThatRun(layer);
  if (inputs.empty()) return false;
  waiting_.push_back({layer, offer, std::move(inputs)});
  return true;
}

void Sampler::RunLayers() {
  // In a model, a kernel seldom finds its code in the cache. Each kernel's layers stay in few
  // firmwares, since building it takes longer than running them.
  Random random(1);
  for (size_t i = 1; i < waiting_.size(); ++i) {
    const size_t first = i - i % kLayersPerFirmware;
    std::swap(waiting_[i], waiting_[random.Int(static_cast<int>(first), static_cast<int>(i))]);
  }
  std::ranges::reverse(waiting_);
  struct Program {
    std::vector<uint8_t> file;
    PlannedModel planned;
    std::vector<Array> inputs;
  };
  // All are planned first, so that a fault shows before the long runs.
  std::vector<Program> firmwares;
  while (!waiting_.empty()) {
    OfferBatch batch(machine_);
    Program& firmware = firmwares.emplace_back();
    for (; !waiting_.empty() && batch.size() < kLayersPerFirmware; waiting_.pop_back()) {
      const Layer& layer = waiting_.back();
      batch.Add(layer.graph, layer.offer);
      firmware.inputs.insert(firmware.inputs.end(), layer.inputs.begin(), layer.inputs.end());
    }
    firmware.file = batch.Model();
    const Bytes model = AsBytes(firmware.file);
    firmware.planned = GroupByLayer(batch.PlanOf(model), DescribeModel(model), batch.build());
  }
  for (const auto& [file, planned, inputs] : firmwares) Measure(file, planned, inputs, false);
}

void Sampler::AddTunedKernel(const KernelDescriptor& kernel) {
  int wanted = SamplesWanted(kernel);
  for (uint32_t seed = 0; seed < kMostAttempts && wanted > 0; ++seed) {
    const Graph layer = RandomLayerFor(kernel, seed);
    const std::vector<std::string> offers = OffersOf(layer, machine_);
    std::vector<size_t> levels;
    for (size_t i = 0; i < offers.size(); ++i) {
      if (offers[i] == kernel.name) levels.push_back(i);
    }
    if (levels.empty()) continue;
    if (Queue(layer, levels[wanted % levels.size()])) --wanted;
  }
}

void Sampler::AddPlain(const Graph& layer, int most) {
  const std::vector<std::string> offers = OffersOf(layer, machine_);
  if (offers.empty() || FindKernel(offers.back())->tuned() ||
      plain_counts_[offers.back()] >= most) {
    return;
  }
  if (Queue(layer, offers.size() - 1)) ++plain_counts_[offers.back()];
}

// Layers of usual sizes where there is a recipe for them, and the fuzzer's small ones for the rest.
void Sampler::AddReferenceKernels() {
  for (uint32_t seed = 0; seed < kPlainLayers; ++seed) AddPlain(RandomPlainLayer(seed), 30);
  Random random(1);
  for (const RegistryEntry& entry : Registry()) {
    for (int attempt = 0; attempt < 60 && entry.kernel == nullptr; ++attempt) {
      const std::vector<uint8_t> bytes = RandomChoices(random);
      Choices choices(AsBytes(bytes));
      const Graph layer = MakeGraphFor(entry, choices);
      if (CanJoinOthers(layer)) AddPlain(layer, 8);
    }
  }
}

void Sampler::AddExtensionKernels(const std::regex& pattern) {
  const KernelDescriptor moments = {.operators = {Op::kCustom}, .types = types::kInt8};
  for (uint32_t seed = 0; seed < 30; ++seed) {
    for (const Graph& layer : {RandomLayerFor(moments, seed), RandomCell(seed)}) {
      const std::vector<std::string> offers = OffersOf(layer, machine_);
      if (!offers.empty() && std::regex_search(offers.back(), pattern)) AddPlain(layer, 30);
    }
  }
}

void Sampler::AddDrivers() {
  for (uint32_t seed = 0; seed < kChains; ++seed) {
    const std::vector<uint8_t> file = WriteGraph(RandomChain(seed));
    CompileOptions build = {.machine = machine_, .goal = seed < 2 ? Goal::kFlash : Goal::kRam};
    build.interpreter = seed == 0;
    Measure(file, PlanModel(AsBytes(file), DescribeModel(AsBytes(file)), build),
            UsualInputs(StoredPorts(AsBytes(file)).inputs), true);
  }
}

void Sampler::Measure(const std::vector<uint8_t>& file, const PlannedModel& planned,
                      const std::vector<Array>& inputs, bool drivers) {
  const EmulatedWork work = EmulateLayers(AsBytes(file), planned, {.inputs = inputs});
  const auto add = [&](std::vector<KernelCall> calls, const Work& done) {
    if (done.cycles == 0) throw Error(calls[0].kernel + " did not run");
    samples_.push_back({std::move(calls), static_cast<double>(done.cycles), done.waits});
  };
  for (size_t i = 0; i < planned.layers.size(); ++i) {
    const PlannedLayer& layer = planned.layers[i];
    if (layer.calls.empty() || (drivers && layer.stream < 0)) continue;
    if (!drivers && layer.runs.times > 0) add(layer.calls, work.layers[i]);
    for (const auto& [function, bytes] : work.code[i]) {
      functions_[function].bytes = bytes;
      functions_[function].kernels.insert(drivers ? "RunStream" : layer.calls[0].kernel);
    }
  }
  if (!drivers) return;
  for (size_t i = 0; i < planned.streams.size(); ++i) add({planned.streams[i]}, work.streams[i]);
  if (planned.streams.empty()) add({planned.dispatch}, work.between);
}

std::vector<SharedCode> Sampler::Code() const {
  std::map<std::set<std::string>, uint32_t> bytes;
  for (const auto& [function, code] : functions_) bytes[code.kernels] += code.bytes;
  std::vector<SharedCode> parts;
  parts.reserve(bytes.size());
  for (const auto& [kernels, total] : bytes) parts.push_back({total, kernels});
  return parts;
}

}  // namespace sprat
