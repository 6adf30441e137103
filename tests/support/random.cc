#include "tests/support/random.h"

#include <random>

#include "sprat/base/utility.h"

namespace sprat {

struct Random::Engine {
  std::mt19937 next;
};

Random::Random(uint32_t seed) : engine_(std::make_unique<Engine>(Engine{std::mt19937(seed)})) {}

Random::Random(Random&& other) noexcept = default;
Random::~Random() = default;

int Random::Int(int low, int high) {
  const int64_t count = int64_t{high} - low + 1;
  return static_cast<int>(low + static_cast<int64_t>(engine_->next()) % count);
}

float Random::Real(float low, float high) {
  constexpr int kSteps = 1 << 20;
  return low + (high - low) * static_cast<float>(Int(0, kSteps)) / kSteps;
}

std::vector<uint8_t> Random::Data(DataType type, size_t bytes) {
  std::vector<uint8_t> data(bytes);
  if (type == DataType::kFloat32) {
    for (size_t i = 0; i < bytes / 4; ++i) StoreUnaligned(data.data(), i, Real(-1, 1));
  } else if (type == DataType::kInt32) {
    for (size_t i = 0; i < bytes / 4; ++i) StoreUnaligned<int32_t>(data.data(), i, Int(-100, 100));
  } else if (type == DataType::kInt64) {
    for (size_t i = 0; i < bytes / 8; ++i) StoreUnaligned<int64_t>(data.data(), i, Int(-100, 100));
  } else {
    for (uint8_t& byte : data) {
      byte = static_cast<uint8_t>(Int(0, type == DataType::kBool ? 1 : 255));
    }
  }
  return data;
}

}  // namespace sprat
