// Runs a fuzz target on seeded inputs, with any compiler:
//
//   NAME_driver [--runs N] [--first SEED] [--save FOLDER] [--trace] [FILE...]
//
// With files, each input is a damaged copy of the next of them. --save writes the inputs, as a
// corpus for libFuzzer. --trace prints each seed, so that `--first SEED --runs 1` can repeat a
// fault.
#include <fmt/format.h>

#include <filesystem>
#include <fstream>
#include <string>

#include "compiler/error.h"
#include "tests/fuzz/choices.h"
#include "tests/fuzz/target.h"

namespace sprat {
namespace {

struct Arguments {
  uint32_t runs = 100;
  uint32_t first = 0;
  std::string folder;
  bool trace = false;
  std::vector<std::vector<uint8_t>> files;
};

std::vector<uint8_t> ReadWhole(const std::string& path) {
  std::vector<uint8_t> bytes(std::filesystem::file_size(path));
  std::ifstream file(path, std::ios::binary);
  if (!file.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes))) {
    throw Error("cannot read " + path);
  }
  return bytes;
}

void Save(const std::string& path, const std::vector<uint8_t>& bytes) {
  std::ofstream file(path, std::ios::binary);
  if (!file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes))) {
    throw Error("cannot write " + path);
  }
}

Arguments Parse(const std::vector<std::string>& words) {
  Arguments arguments;
  for (size_t i = 0; i < words.size(); ++i) {
    const bool has_value = i + 1 < words.size();
    if (words[i] == "--runs" && has_value) {
      arguments.runs = std::stoul(words[++i]);
    } else if (words[i] == "--first" && has_value) {
      arguments.first = std::stoul(words[++i]);
    } else if (words[i] == "--save" && has_value) {
      arguments.folder = words[++i];
    } else if (words[i] == "--trace") {
      arguments.trace = true;
    } else {
      arguments.files.push_back(ReadWhole(words[i]));
    }
  }
  return arguments;
}

std::vector<uint8_t> InputFor(uint32_t seed, const Arguments& arguments) {
  Random random(seed);
  if (arguments.files.empty()) return MakeInput(random);
  std::vector<uint8_t> copy = arguments.files[seed % arguments.files.size()];
  Damage(copy, random);
  return copy;
}

void Drive(const Arguments& arguments) {
  int counts[4] = {};  // By Outcome.
  for (uint32_t seed = arguments.first; seed - arguments.first < arguments.runs; ++seed) {
    if (arguments.trace) fmt::print(stderr, "seed {}\n", seed);
    const std::vector<uint8_t> input = InputFor(seed, arguments);
    if (!arguments.folder.empty()) Save(fmt::format("{}/{}", arguments.folder, seed), input);
    ++counts[static_cast<int>(TestInput(AsBytes(input)))];
  }
  fmt::print("{} refused, {} too long to invoke, {} failed on their data, {} ran\n", counts[0],
             counts[1], counts[2], counts[3]);
  if (int64_t{50} * counts[static_cast<int>(Outcome::kRan)] < arguments.runs) {
    throw Error("too few inputs ran for this to have tested anything");
  }
}

}  // namespace
}  // namespace sprat

int main(int argc, char** argv) {
  try {
    sprat::Drive(sprat::Parse({argv + 1, argv + argc}));
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
