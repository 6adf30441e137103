#ifndef TOOLKIT_FILES_FIELDS_H_
#define TOOLKIT_FILES_FIELDS_H_

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string_view>

namespace sprat {

// The fields of a binary file, by offset. What lies past its end reads as empty, or as 0.
struct Fields {
  std::string_view Text(uint64_t at, uint64_t bytes) const {
    return data.substr(std::min<uint64_t>(at, data.size()), bytes);
  }

  uint64_t Number(uint64_t at, size_t bytes) const {
    const std::string_view text = Text(at, bytes);
    if (text.size() < bytes) return 0;
    uint64_t value = 0;
    for (size_t i = 0; i < bytes; ++i) {
      value =
          value << 8 | static_cast<uint8_t>(text[order == std::endian::big ? i : bytes - 1 - i]);
    }
    return value;
  }

  std::string_view data;
  std::endian order = std::endian::little;
};

}  // namespace sprat

#endif  // TOOLKIT_FILES_FIELDS_H_
