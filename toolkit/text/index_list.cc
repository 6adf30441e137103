#include "toolkit/text/index_list.h"

#include <fmt/core.h>

#include <charconv>
#include <set>

#include "compiler/error.h"
#include "toolkit/text/names.h"

namespace sprat {

std::vector<uint32_t> ParseIndexList(std::string_view text, size_t count, std::string_view noun) {
  if (text == "all") {
    return count == 0 ? std::vector<uint32_t>() : ParseIndexList("0-", count, noun);
  }
  const auto malformed = [&] {
    return Error(fmt::format("'{}' is not a list of {}s, such as 3-7,9", Printable(text), noun));
  };
  const auto parse = [&](std::string_view digits) {
    uint32_t index = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), index);
    if (error != std::errc() || end != digits.data() + digits.size()) throw malformed();
    if (index < count) return index;
    throw Error(fmt::format("there is no {} {}; there are {}, counted from 0", noun, index, count));
  };
  std::set<uint32_t> indices;
  for (size_t at = 0; at <= text.size();) {
    const std::string_view item = text.substr(at, text.find(',', at) - at);
    const size_t dash = item.find('-');
    const uint32_t first = parse(item.substr(0, dash));
    uint32_t last = first;
    if (dash != std::string_view::npos) {
      last =
          dash + 1 == item.size() ? static_cast<uint32_t>(count - 1) : parse(item.substr(dash + 1));
    }
    if (last < first) throw malformed();
    for (uint32_t index = first; index <= last; ++index) indices.insert(index);
    at += item.size() + 1;
  }
  return {indices.begin(), indices.end()};
}

}  // namespace sprat
