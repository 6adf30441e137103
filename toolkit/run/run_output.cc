#include "toolkit/run/run_output.h"

#include <fmt/core.h>

#include <algorithm>

#include "toolkit/files/file.h"
#include "toolkit/files/npy.h"
#include "toolkit/text/quantity.h"

namespace sprat {
namespace {

constexpr int64_t kMostValuesShown = 16;
constexpr int64_t kMostInvocationsShown = 20;

// A complex array as pairs of real numbers; any other as it is.
Array AsReal(Array array) {
  if (array.type == DataType::kComplex64 || array.type == DataType::kComplex128) {
    array.type = array.type == DataType::kComplex64 ? DataType::kFloat32 : DataType::kFloat64;
    array.shape.push_back(2);
  }
  return array;
}

Json ValueJson(const Array& array, int64_t index) {
  switch (array.type) {
    case DataType::kFloat16:
    case DataType::kFloat32:
      return static_cast<float>(array.At(index));
    case DataType::kFloat64:
    case DataType::kUint64:
      return array.At(index);
    case DataType::kInt64:
      return LoadUnaligned<int64_t>(array.data.data(), index);
    case DataType::kBool:
      return array.At(index) != 0;
    default:
      return static_cast<int64_t>(array.At(index));
  }
}

// One invocation's values, and the largest: the answer, if the model is a classifier.
std::string ValuesText(const Array& array, int64_t first, int64_t count, const PortInfo& port) {
  const bool is_float = array.type == DataType::kFloat32 || array.type == DataType::kFloat16;
  const auto show = [&](int64_t i) {
    return fmt::format("{:.{}g}", array.At(first + i), is_float ? 6 : 17);
  };
  std::string text;
  int64_t largest = 0;
  for (int64_t i = 0; i < count; ++i) {
    if (i < kMostValuesShown) text += ' ' + show(i);
    if (array.At(first + i) > array.At(first + largest)) largest = i;
  }
  if (count > kMostValuesShown) text += " ...";
  if (count > 1) text += fmt::format("   largest: [{}] = {}", largest, show(largest));
  if (count > 0 && port.quantized()) {
    text +=
        fmt::format(" (real {:.4g})", (array.At(first + largest) - port.zero_point) * port.scale);
  }
  return text;
}

std::string OutputText(const RunResult& result, size_t index) {
  const PortInfo& port = result.ports.outputs[index];
  const Array array = AsReal(result.outputs[index]);
  const int64_t count = array.elements() / result.invocations;
  std::string text = fmt::format("output {}  {}\n", index, Describe(port));
  for (int64_t i = 0; i < std::min(result.invocations, kMostInvocationsShown); ++i) {
    text += fmt::format(" {}{}\n", result.is_sequence ? fmt::format("{:3}:", i) : "",
                        ValuesText(array, i * count, count, port));
  }
  if (result.invocations > kMostInvocationsShown) {
    text += fmt::format("  ... {} invocations in all; -o or --json gives every value\n",
                        Grouped(result.invocations));
  }
  return text;
}

}  // namespace

void WriteOutputs(const RunResult& result, const std::filesystem::path& folder) {
  std::map<std::string, std::string> files;
  for (size_t i = 0; i < result.outputs.size(); ++i) {
    files[fmt::format("output_{}.npy", i)] = FormatNpy(result.outputs[i]);
  }
  WriteFiles(folder, files);
}

Json ToJson(const RunResult& result, bool with_values) {
  Json::List outputs;
  for (size_t i = 0; i < result.outputs.size(); ++i) {
    Json& output = outputs.emplace_back(ToJson(result.ports.outputs[i]));
    output.Set("shape", Json::ListOf(result.outputs[i].shape));
    if (!with_values) continue;
    const Array array = AsReal(result.outputs[i]);
    Json::List values;
    for (int64_t j = 0; j < array.elements(); ++j) values.push_back(ValueJson(array, j));
    output.Set("values", std::move(values));
  }
  return Json::Object{{"target", TargetName(result.target)},
                      {"mode", result.interpreted ? "interpreted" : "compiled"},
                      {"invocations", result.invocations},
                      {"arena_bytes", result.arena_bytes},
                      {"outputs", std::move(outputs)}};
}

std::string ToText(const RunResult& result, bool with_values) {
  std::string text;
  for (size_t i = 0; with_values && i < result.outputs.size(); ++i) text += OutputText(result, i);
  return text;
}

}  // namespace sprat
