#include "cli/input_arguments.h"

#include <algorithm>

#include "compiler/error.h"
#include "toolkit/files/input_file.h"
#include "toolkit/text/lines.h"
#include "toolkit/text/quantity.h"

namespace sprat {
namespace {

// `words` are in the order of the enumerators, with bars between them.
template <typename Enum>
void AddChoice(Arguments& arguments, const char* name, const char* words, const char* help,
               std::optional<Enum>* value) {
  arguments.Add({name, words, help}, [words, value](const std::string& text) {
    const std::vector<std::string_view> choices = SplitWords(words, "|");
    const auto choice = std::ranges::find(choices, text);
    if (choice == choices.end()) throw Error(Excerpt(text) + " is not one of " + words);
    *value = static_cast<Enum>(choice - choices.begin());
  });
}

ValueRange ParseRange(const std::string& text) {
  const std::vector<std::string_view> ends = SplitWords(text, ", ");
  if (ends.size() != 2) throw Error(Excerpt(text) + " is not a range such as 0,1 or -1,1");
  return {ParseNumber(ends[0]), ParseNumber(ends[1])};
}

// "2-4" or "3,1,2", counted from 1, or "x,y,z".
std::vector<Column> ParseColumns(const std::string& text) {
  constexpr size_t kMostColumns = 1 << 20;
  const auto fail = [&] {
    return Error(Excerpt(text) + " is not a list of columns such as 2-4, 3,1,2 or x,y,z");
  };
  std::vector<Column> columns;
  for (std::string_view item : SplitWords(text, ",")) {
    item = Trim(item);
    if (item.find_first_not_of("0123456789-") != std::string_view::npos) {
      columns.emplace_back(std::string(item));
      continue;
    }
    const uint32_t first = ParseSize(item.substr(0, item.find('-')));
    const uint32_t last = ParseSize(item.substr(item.find('-') + 1));
    if (first == 0 || last < first || columns.size() + last - first > kMostColumns) throw fail();
    for (uint32_t column = first - 1; column < last; ++column) columns.emplace_back(column);
  }
  if (columns.empty()) throw fail();
  return columns;
}

}  // namespace

void AddInputOptions(Arguments& arguments, InputOptions* options) {
  AddChoice(arguments, "--values", "real|stored",
            "Whether numbers are real values, or the integers that a quantized input stores",
            &options->values);
  AddChoice(arguments, "--decimal", "point|comma", "The decimal mark of numbers in text",
            &options->decimal);
  arguments.Add(
      {"--columns", "LIST", "The columns of a table to take, such as 2-4, 3,1,2 or x,y,z"},
      [options](const std::string& text) { options->columns = ParseColumns(text); });
  AddChoice(arguments, "--resize", "stretch|crop|none", "How an image is made to fit",
            &options->resize);
  arguments.Add(
      {"--range", "LOW,HIGH", "The real values of black and white, or of full-scale sound"},
      [options](const std::string& text) { options->range = ParseRange(text); });
  arguments.Add({"--hop", "SAMPLES", "The step from one frame of sound to the next"},
                &options->hop);
  arguments.Add({"--sample-rate", "HZ", "Refuse sound at any other rate"},
                [options](const std::string& text) {
                  options->sample_rate = static_cast<uint32_t>(
                      std::min<double>(ParseQuantity(text, "Hz") + 0.5, UINT32_MAX));
                });
}

void AddLabels(Arguments& arguments, std::string* path) {
  arguments.Add({"--labels", "FILE", "The names of the classes, one to a line"}, path);
}

Labels ChosenLabels(const std::string& path, const ModelFile& model) {
  if (path.empty()) {
    Warn(model.warnings);
    return model.labels;
  }
  Labels labels = ParseLabels(ReadFile(path));
  if (labels.empty()) throw Error(path + ": the file holds no labels");
  return labels;
}

void InputArguments::Declare(Arguments& arguments) {
  arguments.Add({"-i,--input", "[NAME=]FILE",
                 "An input: .npy, .npz, .bin, CSV, a C array, an image or WAV; repeat it for each"},
                &files_);
  arguments.Flag("--random", "Give random values to the inputs that have no file", &random_);
  arguments.Add({"--seed", "N", "The seed of --random, which it implies; by default 0"},
                &options_.random_seed);
  AddInputOptions(arguments, &options_);
}

std::vector<std::filesystem::path> InputArguments::paths() const {
  std::vector<std::filesystem::path> paths(files_.size());
  std::ranges::transform(files_, paths.begin(), InputPath);
  return paths;
}

InputOptions InputArguments::options() const {
  InputOptions options = options_;
  if (random_ && !options.random_seed) options.random_seed = 0;
  return options;
}

std::vector<Array> InputArguments::Read(Bytes model, const CompileOptions& build) const {
  Ports ports = StoredPorts(model, build.signature);
  for (const InputShape& chosen : build.input_shapes) {
    if (ports.subgraph == 0 && static_cast<size_t>(chosen.index) < ports.inputs.size()) {
      ports.inputs[chosen.index].shape = ToDims(chosen.shape);
    }
  }
  InputFiles inputs = ReadInputFiles(files_, ports.inputs, options());
  Warn(inputs.warnings);
  return std::move(inputs.arrays);
}

}  // namespace sprat
