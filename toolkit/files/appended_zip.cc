#include "toolkit/files/appended_zip.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "sprat/base/utility.h"
#include "toolkit/files/zip_layout.h"

namespace sprat {
namespace {

struct Offsets {
  size_t origin = 0;           // From where they count.
  std::vector<size_t> places;  // Where each is stored. Empty if there is no archive.
};

uint32_t WordAt(std::string_view file, size_t at) { return LoadUnaligned<uint32_t>(&file[at]); }

Offsets FindOffsets(std::string_view file) {
  const size_t end = zip::FindEnd(file);
  if (end == std::string_view::npos) return {};
  const uint64_t directory_bytes = WordAt(file, end + zip::kEndDirectoryBytes);
  const uint64_t directory_offset = WordAt(file, end + zip::kEndDirectoryOffset);
  if (directory_bytes == 0 || directory_bytes + directory_offset > end) return {};

  Offsets offsets = {end - directory_bytes - directory_offset, {end + zip::kEndDirectoryOffset}};
  for (size_t at = end - directory_bytes; at < end;) {
    // Weights can hold the end record's signature by chance.
    if (end - at < zip::kEntryBytes || !file.substr(at).starts_with(zip::kEntryMark)) return {};
    offsets.places.push_back(at + zip::kEntryMemberOffset);
    at += zip::EntryBytes({file.substr(at)});
  }
  return offsets;
}

// Modulo 2^32, so it can go either way.
void Shift(const std::vector<size_t>& places, size_t distance, std::string& file) {
  for (const size_t at : places) {
    StoreUnaligned(&file[at], 0, static_cast<uint32_t>(WordAt(file, at) + distance));
  }
}

}  // namespace

AppendedZip FindAppendedZip(std::string_view file) {
  Offsets offsets = FindOffsets(file);
  if (offsets.places.empty()) return {file.size()};
  size_t first = SIZE_MAX;
  for (const size_t at : offsets.places) first = std::min<size_t>(first, WordAt(file, at));
  const size_t start = offsets.origin + first;
  AppendedZip found = {start, std::string(file.substr(start))};
  for (size_t& at : offsets.places) at -= start;
  Shift(offsets.places, 0 - first, found.archive);
  return found;
}

void AppendZip(std::string archive, std::string& file) {
  Shift(FindOffsets(archive).places, file.size(), archive);
  file += archive;
}

}  // namespace sprat
