// What a user can say about an input file that the file does not say itself.
#ifndef TOOLKIT_DATA_INPUT_OPTIONS_H_
#define TOOLKIT_DATA_INPUT_OPTIONS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace sprat {

// For a quantized input: real values, or the integers that the tensor stores.
enum class ValueKind : uint8_t { kReal, kStored };
enum class DecimalMark : uint8_t { kPoint, kComma };
enum class ResizeMode : uint8_t { kStretch, kCrop, kNone };

struct ValueRange {
  double low = 0;
  double high = 0;
};

// A position in a table, counted from 0, or a name in its header.
using Column = std::variant<uint32_t, std::string>;

struct InputOptions {
  std::optional<ValueKind> values;
  std::optional<DecimalMark> decimal;
  std::vector<Column> columns;  // Those to take, in order. Empty for all.
  // The real values of black and white, or of a sound's negative and positive full scale.
  std::optional<ValueRange> range;
  std::optional<ResizeMode> resize;  // By default an image is stretched, with a warning.
  std::optional<uint32_t> hop;       // Samples from one frame to the next; by default, a frame.
  std::optional<uint32_t> sample_rate;
  // If set, inputs that have no file get random values.
  std::optional<uint32_t> random_seed;
};

using Warnings = std::vector<std::string>;

}  // namespace sprat

#endif  // TOOLKIT_DATA_INPUT_OPTIONS_H_
