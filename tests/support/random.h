// Seeded random values that are the same with every standard library.
#ifndef TESTS_SUPPORT_RANDOM_H_
#define TESTS_SUPPORT_RANDOM_H_

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <vector>

#include "sprat/base/data_type.h"

namespace sprat {

class Random {
 public:
  explicit Random(uint32_t seed);
  Random(Random&& other) noexcept;
  ~Random();

  // Both ends are included.
  int Int(int low, int high);
  float Real(float low, float high);
  bool OneIn(int n) { return Int(1, n) == 1; }
  template <typename T>
  T Pick(std::initializer_list<T> choices) {
    return choices.begin()[Int(0, static_cast<int>(choices.size()) - 1)];
  }

  // Floats from -1 to 1, 32- and 64-bit integers from -100 to 100, and any value of other types.
  std::vector<uint8_t> Data(DataType type, size_t bytes);

 private:
  struct Engine;  // Keeps <random>, which is slow to compile, out of every test.
  std::unique_ptr<Engine> engine_;
};

}  // namespace sprat

#endif  // TESTS_SUPPORT_RANDOM_H_
