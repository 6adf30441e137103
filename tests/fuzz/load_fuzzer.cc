// Loads and invokes any bytes, on the kernels of any target.
#include <functional>
#include <string_view>

#include "tests/fuzz/target.h"
#include "tests/fuzz/wild_graph.h"

namespace sprat {

Outcome TestInput(Bytes input) {
  // The whole input is the file, so that real models are seeds; its hash decides the rest.
  const size_t hash =
      std::hash<std::string_view>()({reinterpret_cast<const char*>(input.data()), input.size()});
  TrialOptions options = TrialOptionsFrom(static_cast<uint32_t>(hash));
  options.reference = (hash >> 28 & 7) == 0;
  return RunTrial(input, options).outcome;
}

std::vector<uint8_t> MakeInput(Random& random) {
  const std::vector<uint8_t> bytes = RandomChoices(random);
  Choices choices(AsBytes(bytes));
  std::vector<uint8_t> model = WriteGraph(MakeWildGraph(choices));
  Damage(model, random);
  return model;
}

}  // namespace sprat
