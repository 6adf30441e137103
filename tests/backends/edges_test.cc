// Every tuned kernel against the reference one, on layers whose sizes lie around its tile: through
// its portable twin, and as it is on an emulated core. All of it follows from the descriptors.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "compiler/catalog/catalog.h"
#include "compiler/cost/cost_table.h"
#include "compiler/emit/emit_steps.h"
#include "compiler/plan/plan_runner.h"
#include "compiler/target/cores.h"
#include "sprat/operators.h"
#include "tests/support/offer_batch.h"
#include "tests/support/run_model.h"
#include "tests/support/tuned_layers.h"
#include "toolkit/run/device_run.h"

namespace sprat {
namespace {

constexpr int kMostAttempts = 3000;

int Around(Random& r, int tile) {
  return std::max(r.Pick({0, 1, 1, 1, 2, 3}) * tile + r.Pick({-1, 0, 0, 1, 2}),
                  r.Int(1, std::min(tile, 3)));
}

Graph LayerAtEdges(const KernelDescriptor& kernel, uint32_t seed) {
  ModelBuilder m(seed);
  Random& r = m.random();
  const Tile& tile = kernel.traits.tile;
  LayerRecipe recipe = {kernel.operators[seed % kernel.operators.size()], kernel.types};
  const bool mixes_channels = recipe.op == Op::kConv2d || recipe.op == Op::kFullyConnected ||
                              recipe.op == Op::kTransposeConv || recipe.op == Op::kBatchMatmul ||
                              recipe.op == Op::kSvdf ||
                              recipe.op == Op::kUnidirectionalSequenceLstm;
  recipe.height = r.Pick({1, 1, 2, 3, 4});
  recipe.width = r.OneIn(4) ? 1 : Around(r, std::max(tile.pixels, 2));
  recipe.depth = Around(r, std::max(mixes_channels ? tile.depth : tile.channels, 4));
  recipe.batches = r.OneIn(6) ? 2 : 1;
  const int taps = tile.depth > 16                  ? 1
                   : tile.depth == 9 && !r.OneIn(4) ? 3
                                                    : r.Pick({1, 1, 1, 2, 3, 3, 3, 3, 4, 5, 7, 9});
  recipe.spec = {.filters = mixes_channels ? Around(r, std::max(tile.channels, 4))
                                           : r.Pick({1, 1, 1, 1, 2, 3}),
                 .height = r.OneIn(4) ? r.Int(1, 4) : taps,
                 .width = recipe.width == 1 && r.OneIn(2) ? 1 : taps,
                 .stride = r.Pick({1, 1, 1, 2, 2, 3}),
                 .dilation = r.OneIn(6) ? 2 : 1,
                 .padding = r.Pick({"SAME", "VALID"}),
                 .bias = !r.OneIn(8),
                 .per_channel = !r.OneIn(4)};
  m.Output(AddLayerOf(m, recipe));
  return m.graph();
}

struct EdgeCase {
  Graph layer;
  size_t offer;
  std::string label;
};

// So many layers for each kernel, with each level of scratch that they are offered.
std::vector<EdgeCase> EdgeCases(const Machine& machine, int layers, int tiled_layers) {
  std::vector<EdgeCase> cases;
  uint32_t seed = 0;
  for (const KernelDescriptor* kernel : TunedKernelsFor(machine.core.target)) {
    int wanted = kernel->prepare_source.empty() ? layers : tiled_layers;
    for (int attempt = 0; attempt < kMostAttempts && wanted > 0; ++attempt) {
      const Graph layer = LayerAtEdges(*kernel, ++seed);
      const std::vector<std::string> offers = OffersOf(layer, machine);
      for (size_t i = 0; i < offers.size(); ++i) {
        if (offers[i] == kernel->name) {
          cases.push_back({layer, i, kernel->name + ", seed " + std::to_string(seed)});
        }
      }
      wanted -= std::ranges::count(offers, kernel->name) > 0 ? 1 : 0;
    }
    EXPECT_LE(wanted, layers / 2) << kernel->name
                                  << " takes too few of the layers that its descriptor describes";
  }
  return cases;
}

// Integers exactly, and floats to rounding.
void ExpectSameValues(const Blob& got, const Blob& expected, DataType type,
                      const std::string& label) {
  if (type != DataType::kFloat32) {
    EXPECT_TRUE(got == expected) << label;
    return;
  }
  const std::vector<float> values = got.As<float>();
  const std::vector<float> wanted = expected.As<float>();
  ASSERT_EQ(values.size(), wanted.size()) << label;
  for (size_t i = 0; i < values.size(); ++i) {
    ASSERT_NEAR(values[i], wanted[i], 2e-5 * (1 + std::abs(wanted[i]))) << label;
  }
}

class TwinEdgesTest : public testing::TestWithParam<const char*> {
 protected:
  const Machine machine_ = {FindCore(GetParam())};
};

class EmulatedEdgesTest : public TwinEdgesTest {};

// Each layer is alone, so its output overlaps its input as far as the kernel declares.
TEST_P(TwinEdgesTest, GiveTheReferenceBytes) {
  for (const EdgeCase& edge : EdgeCases(machine_, 24, 6)) {
    OfferBatch batch(machine_);
    batch.Add(edge.layer, edge.offer);
    const std::vector<uint8_t> model = batch.Model();
    const Plan plan = batch.PlanOf(AsBytes(model));
    const PlanRunner runner(plan);
    HostInterpreter reference(AsBytes(model),
                              {{.compiler_extensions = true}, &kReferenceOperators});
    Random random(1);
    for (int turn = 0; turn < 2; ++turn) {
      const Blobs inputs = RandomInputs(*reference, random);
      for (size_t i = 0; i < inputs.size(); ++i) {
        std::ranges::copy(inputs[i].bytes(), runner.input(i).begin());
      }
      runner.Invoke();
      ExpectSameValues(Blob(runner.output(0)), InvokeWith(*reference, inputs)[0],
                       reference->output(0).type, edge.label);
    }
  }
}

TEST_P(EmulatedEdgesTest, GiveTheReferenceBytes) {
  const std::vector<EdgeCase> cases = EdgeCases(machine_, 10, 3);
  OfferBatch batch(machine_);
  for (const EdgeCase& edge : cases) batch.Add(edge.layer, edge.offer);
  const std::vector<uint8_t> model = batch.Model();
  HostInterpreter reference(AsBytes(model), {{.compiler_extensions = true}, &kReferenceOperators});
  Random random(1);
  const Blobs inputs = RandomInputs(*reference, random);
  const Blobs expected = InvokeWith(*reference, inputs);

  const Ports ports = StoredPorts(AsBytes(model));
  std::vector<Array> arrays;
  for (size_t i = 0; i < inputs.size(); ++i) {
    arrays.push_back({.type = ports.inputs[i].type,
                      .shape = ports.inputs[i].shape,
                      .data = std::string(AsText(inputs[i].bytes()))});
  }
  const Feed feed(arrays, ports, {});
  const DeviceResult result =
      RunOnDevice({machine_, EmitSteps(AsBytes(model), batch.PlanOf(AsBytes(model)), batch.build()),
                   ports, feed});
  for (size_t i = 0; i < cases.size(); ++i) {
    ExpectSameValues(Blob(AsBytes(result.outputs[i])), expected[i], ports.outputs[i].type,
                     cases[i].label);
  }
}

std::string NameOfCore(const testing::TestParamInfo<const char*>& core) {
  std::string name = core.param;
  std::erase(name, '-');
  return name;
}

INSTANTIATE_TEST_SUITE_P(Backends, TwinEdgesTest,
                         testing::Values("host", "aarch64", "cortex-m0plus", "cortex-m4",
                                         "cortex-m55", "rv32imc"),
                         NameOfCore);
INSTANTIATE_TEST_SUITE_P(Cores, EmulatedEdgesTest,
                         testing::Values("cortex-m0plus", "cortex-m4", "cortex-m55", "rv32imc",
                                         "xtensa", "aarch64"),
                         NameOfCore);

TEST(Catalog, EveryTunedKernelOfACoreHasACostAndASize) {
  for (const Core& core : Cores()) {
    if (!core.timed) continue;
    const CostTable& table = BuiltInCostTable(core.target);
    for (const KernelDescriptor* kernel : TunedKernelsFor(core.target)) {
      EXPECT_TRUE(table.kernels.contains(kernel->name)) << core.name << ": " << kernel->name;
      EXPECT_GT(table.CodeBytesOf({kernel->name}), 0) << core.name << ": " << kernel->name;
    }
  }
}

}  // namespace
}  // namespace sprat
