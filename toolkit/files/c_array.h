// Finds initialised arrays in C or C++ source. It expands no macro and evaluates no #if.
#ifndef TOOLKIT_FILES_C_ARRAY_H_
#define TOOLKIT_FILES_C_ARRAY_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sprat/base/data_type.h"

namespace sprat {

struct CArray {
  // Throws unless each value is a signed or an unsigned byte.
  std::string ToBytes() const;

  std::string name;
  std::optional<DataType> type;  // If it is declared as a float or a fixed-width integer.
  bool is_dump = false;          // Written in hexadecimal or as a string, as dumps of files are.
  std::vector<double> values;    // Nested braces are flattened.
  std::string problem;           // Why the values are incomplete, if they are.
};

// Empty if `source` declares none.
std::vector<CArray> FindCArrays(std::string_view source);

}  // namespace sprat

#endif  // TOOLKIT_FILES_C_ARRAY_H_
