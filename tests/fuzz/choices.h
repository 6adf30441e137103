// A fuzzer's bytes as a series of decisions. Once they run out, every decision is the tamest.
#ifndef TESTS_FUZZ_CHOICES_H_
#define TESTS_FUZZ_CHOICES_H_

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "sprat/base/utility.h"
#include "tests/support/random.h"

namespace sprat {

class Choices {
 public:
  explicit Choices(Bytes bytes) : bytes_(bytes) {}

  // Both ends are included.
  int Int(int low, int high);
  int Index(size_t count) { return Int(0, static_cast<int>(count) - 1); }
  bool OneIn(int n) { return Int(1, n) == n; }
  template <typename T>
  T Pick(std::initializer_list<T> choices) {
    return choices.begin()[Index(choices.size())];
  }
  std::vector<uint8_t> Take(size_t count);

  // Values at and around the edges where arithmetic breaks.
  int32_t WildInt();
  float WildFloat();

 private:
  uint8_t Byte() { return next_ < bytes_.size() ? bytes_[next_++] : 0; }

  Bytes bytes_;
  size_t next_ = 0;
};

// Enough bytes for the decisions of one model.
std::vector<uint8_t> RandomChoices(Random& random);

// Truncates the file, or changes three of its bytes.
void Damage(std::vector<uint8_t>& file, Random& random);

// A copy of the file, damaged one time in two.
std::vector<uint8_t> SometimesDamaged(std::string_view file, Random& random);

}  // namespace sprat

#endif  // TESTS_FUZZ_CHOICES_H_
