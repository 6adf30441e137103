#include "tests/fuzz/choices.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace sprat {

int Choices::Int(int low, int high) {
  if (high <= low) return low;
  const int64_t count = int64_t{high} - low + 1;
  int64_t value = 0;
  for (int64_t reach = 1; reach < count; reach <<= 8) value = value << 8 | Byte();
  return static_cast<int>(low + value % count);
}

std::vector<uint8_t> Choices::Take(size_t count) {
  std::vector<uint8_t> taken(count);
  for (uint8_t& byte : taken) byte = Byte();
  return taken;
}

int32_t Choices::WildInt() {
  if (!OneIn(2)) return Int(-2, 9);
  const int64_t power = int64_t{1} << Pick({7, 8, 15, 16, 28, 30, 31, 31, Int(0, 31)});
  const int64_t value = (OneIn(4) ? -power : power) + Int(-1, 1);
  return static_cast<int32_t>(std::clamp<int64_t>(value, INT32_MIN, INT32_MAX));
}

float Choices::WildFloat() {
  using Limits = std::numeric_limits<float>;
  if (OneIn(4)) {
    return Pick({0.0F, -1.0F, Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity(),
                 Limits::max(), Limits::min(), Limits::denorm_min()});
  }
  const int exponent = OneIn(2) ? Int(-128, 127) : Int(-34, 34);
  return std::ldexp(Pick({1.0F, 1.3F, 1.9999999F}), exponent);
}

std::vector<uint8_t> RandomChoices(Random& random) { return random.Data(DataType::kUint8, 400); }

void Damage(std::vector<uint8_t>& file, Random& random) {
  if (file.empty()) return;
  const int last = static_cast<int>(file.size()) - 1;
  if (random.OneIn(4)) {
    // A new allocation, so that ASan knows where the file ends.
    file = std::vector<uint8_t>(file.begin(), file.begin() + random.Int(0, last));
    return;
  }
  for (int i = 0; i < 3; ++i) {
    const int at = random.Int(0, last);
    file[at] ^= static_cast<uint8_t>(random.Int(1, 255));
  }
}

std::vector<uint8_t> SometimesDamaged(std::string_view file, Random& random) {
  std::vector<uint8_t> copy(file.begin(), file.end());
  if (random.OneIn(2)) Damage(copy, random);
  return copy;
}

}  // namespace sprat
