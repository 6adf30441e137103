#ifndef TOOLKIT_TEXT_INDEX_LIST_H_
#define TOOLKIT_TEXT_INDEX_LIST_H_

#include <cstdint>
#include <string_view>
#include <vector>

namespace sprat {

// Reads "3", "3-7", "3-" (to the last), several of those separated by commas, or "all". The result
// is ascending, without repeats, and below `count`. An Error calls each item a `noun`.
std::vector<uint32_t> ParseIndexList(std::string_view text, size_t count, std::string_view noun);

}  // namespace sprat

#endif  // TOOLKIT_TEXT_INDEX_LIST_H_
