#include "toolkit/data/random_input.h"

#include <random>

namespace sprat {

std::vector<Array> RandomInputs(const std::vector<PortInfo>& ports, uint32_t seed) {
  std::mt19937 random(seed);
  std::vector<Array> arrays;
  for (const PortInfo& port : ports) {
    std::string& data = arrays.emplace_back(Array{port.type, port.shape}).data;
    data.resize(port.bytes());
    if (port.type == DataType::kFloat32) {
      for (size_t i = 0; i < data.size() / sizeof(float); ++i) {
        StoreUnaligned(data.data(), i, static_cast<float>(random() >> 8) * 0x1p-23F - 1);
      }
    } else if (port.type == DataType::kBool) {
      for (char& byte : data) byte = static_cast<char>(random() & 1);
    } else if (ElementBits(port.type) <= 16 && port.type != DataType::kFloat16) {
      for (char& byte : data) byte = static_cast<char>(random());
    }
  }
  return arrays;
}

}  // namespace sprat
