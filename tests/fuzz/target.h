// What each NAME_fuzzer.cc defines, for libFuzzer and for the seeded driver.
#ifndef TESTS_FUZZ_TARGET_H_
#define TESTS_FUZZ_TARGET_H_

#include <cstdint>
#include <vector>

#include "tests/fuzz/trial.h"
#include "tests/support/random.h"

namespace sprat {

// Ends the process if the input shows a fault.
Outcome TestInput(Bytes input);

// An input that stands a fair chance of being run.
std::vector<uint8_t> MakeInput(Random& random);

}  // namespace sprat

#endif  // TESTS_FUZZ_TARGET_H_
