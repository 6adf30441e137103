#include "toolkit/files/appended_zip.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "sprat/base/utility.h"

namespace sprat {
namespace {

// An archive is its members, a directory with an entry for each, and an end record.
constexpr size_t kEntryBytes = 46;
constexpr size_t kEntryLengths[] = {28, 30, 32};  // Of what follows it: name, extras, comment.
constexpr size_t kEntryMemberOffset = 42;
constexpr size_t kEndBytes = 22;
constexpr size_t kEndDirectoryBytes = 12;
constexpr size_t kEndDirectoryOffset = 16;

struct Offsets {
  size_t origin = 0;           // From where they count.
  std::vector<size_t> places;  // Where each is stored. Empty if there is no archive.
};

uint32_t WordAt(std::string_view file, size_t at) { return LoadUnaligned<uint32_t>(&file[at]); }

Offsets FindOffsets(std::string_view file) {
  const size_t search_from = file.size() - std::min(file.size(), kEndBytes + UINT16_MAX);
  size_t end = file.substr(search_from).rfind("PK\5\6");
  if (end == std::string_view::npos || (end += search_from) + kEndBytes > file.size()) return {};
  const uint64_t directory_bytes = WordAt(file, end + kEndDirectoryBytes);
  const uint64_t directory_offset = WordAt(file, end + kEndDirectoryOffset);
  if (directory_bytes == 0 || directory_bytes + directory_offset > end) return {};

  Offsets offsets = {end - directory_bytes - directory_offset, {end + kEndDirectoryOffset}};
  for (size_t at = end - directory_bytes; at < end;) {
    // Weights can hold the end record's signature by chance.
    if (end - at < kEntryBytes || !file.substr(at).starts_with("PK\1\2")) return {};
    offsets.places.push_back(at + kEntryMemberOffset);
    const char* entry = &file[at];
    at += kEntryBytes;
    for (const size_t length : kEntryLengths) at += LoadUnaligned<uint16_t>(entry + length);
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
  AppendedZip zip = {start, std::string(file.substr(start))};
  for (size_t& at : offsets.places) at -= start;
  Shift(offsets.places, 0 - first, zip.archive);
  return zip;
}

void AppendZip(std::string archive, std::string& file) {
  Shift(FindOffsets(archive).places, file.size(), archive);
  file += archive;
}

}  // namespace sprat
