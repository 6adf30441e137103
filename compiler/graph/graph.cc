#include "compiler/graph/graph.h"

#include <algorithm>
#include <utility>

namespace sprat {

bool Blob::operator==(const Blob& other) const {
  return std::ranges::equal(bytes(), other.bytes());
}

float GraphQuantization::scale(size_t channel) const {
  return scales.empty() ? 0.0F : scales[channel < scales.size() ? channel : 0];
}

int32_t GraphQuantization::zero_point(size_t channel) const {
  if (zero_points.empty()) return 0;
  const int64_t value = zero_points[channel < zero_points.size() ? channel : 0];
  return static_cast<int32_t>(std::clamp<int64_t>(value, INT32_MIN, INT32_MAX));
}

int64_t GraphTensor::elements() const {
  constexpr int64_t kMost = int64_t{1} << 40;
  int64_t count = 1;
  for (const int32_t dimension : shape) {
    if (dimension <= 0) return 0;
    count = count > kMost / dimension ? kMost : count * dimension;
  }
  return count;
}

int32_t Subgraph::AddTensor(GraphTensor tensor) {
  tensors.push_back(std::move(tensor));
  return static_cast<int32_t>(tensors.size() - 1);
}

void Graph::SetMetadata(const std::string& name, Blob data) {
  std::erase_if(metadata, [&](const GraphMetadata& entry) { return entry.name == name; });
  metadata.push_back({name, std::move(data)});
}

}  // namespace sprat
