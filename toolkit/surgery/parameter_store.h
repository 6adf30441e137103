// Reads and writes a model's parameters. sprat/model/parameters.h reads them on a device.
#ifndef TOOLKIT_SURGERY_PARAMETER_STORE_H_
#define TOOLKIT_SURGERY_PARAMETER_STORE_H_

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "sprat/model/parameters.h"

namespace sprat {

struct ModelParameter {
  // A bool and every integer type but kUint64 is an int64_t; both real types are doubles; text and
  // binary data are strings.
  using Value = std::variant<int64_t, uint64_t, double, std::string, std::vector<std::string>,
                             std::vector<int32_t>, std::vector<float>>;

  bool operator==(const ModelParameter& other) const = default;

  std::string key;
  ParameterType type = ParameterType::kAbsent;
  Value value;
};

using ModelParameters = std::vector<ModelParameter>;

// Throws Error if they are damaged or of a newer format.
ModelParameters ReadParameters(Bytes model);

// A copy of the model with these parameters in place of its own.
std::vector<uint8_t> WithParameters(Bytes model, const ModelParameters& parameters);

}  // namespace sprat

#endif  // TOOLKIT_SURGERY_PARAMETER_STORE_H_
