// Between the standard library's containers and the runtime's views.
#ifndef COMPILER_BYTES_H_
#define COMPILER_BYTES_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sprat/base/utility.h"
#include "sprat/model/flatbuffer.h"

namespace sprat {

inline Bytes AsBytes(const std::vector<uint8_t>& bytes) { return {bytes.data(), bytes.size()}; }
inline Bytes AsBytes(std::string_view text) {
  return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}
inline std::string_view AsText(Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline std::string ToString(Name name) { return {name.begin(), name.end()}; }

template <typename To, typename From>
std::vector<To> ToVector(Vector<From> stored) {
  std::vector<To> list(stored.size());
  for (uint32_t i = 0; i < stored.size(); ++i) list[i] = stored[i];
  return list;
}

}  // namespace sprat

#endif  // COMPILER_BYTES_H_
