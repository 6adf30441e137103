// Runs generated layers in QEMU, for their cycles, their waits and the code that they need.
#ifndef BENCH_COST_TABLES_SAMPLER_H_
#define BENCH_COST_TABLES_SAMPLER_H_

#include <map>
#include <regex>
#include <set>
#include <string>
#include <vector>

#include "compiler/catalog/catalog.h"
#include "tests/support/offer_batch.h"
#include "toolkit/cost/fit.h"

namespace sprat {

class Sampler {
 public:
  explicit Sampler(const Machine& machine) : machine_(machine) {}

  void AddTunedKernel(const KernelDescriptor& kernel);
  void AddReferenceKernels();
  // Those of model/extensions.h whose names hold the pattern.
  void AddExtensionKernels(const std::regex& pattern);
  // The work between kernels.
  void AddDrivers();
  // Measures the layers that were added.
  void RunLayers();

  const std::vector<CostSample>& samples() const { return samples_; }
  std::vector<SharedCode> Code() const;

 private:
  struct Layer {
    Graph graph;
    size_t offer;
    std::vector<Array> inputs;
  };

  bool Queue(const Graph& layer, size_t offer);
  void AddPlain(const Graph& layer, int most);
  void Measure(const std::vector<uint8_t>& file, const PlannedModel& planned,
               const std::vector<Array>& inputs, bool drivers);

  Machine machine_;
  std::vector<Layer> waiting_;
  std::map<std::string, int> plain_counts_;
  std::vector<CostSample> samples_;
  std::map<std::string, SharedCode> functions_;
};

}  // namespace sprat

#endif  // BENCH_COST_TABLES_SAMPLER_H_
