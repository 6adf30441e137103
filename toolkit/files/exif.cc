#include "toolkit/files/exif.h"

#include "toolkit/files/fields.h"

namespace sprat {
namespace {

// By the tag's value, from 1.
constexpr Orientation kOrientations[] = {
    {false, false, false}, {false, true, false}, {false, true, true}, {false, false, true},
    {true, false, false},  {true, false, true},  {true, true, true},  {true, true, false}};

std::string_view TagsInPng(std::string_view png) {
  constexpr size_t kSignatureBytes = 8;
  constexpr size_t kFrameBytes = 12;  // A chunk's length, type and checksum.
  const Fields file{png, std::endian::big};
  for (uint64_t at = kSignatureBytes; at < png.size(); at += kFrameBytes + file.Number(at, 4)) {
    if (file.Text(at + 4, 4) == "eXIf") return file.Text(at + 8, file.Number(at, 4));
  }
  return {};
}

// A segment is 0xFF, a marker, and a length that counts itself.
std::string_view TagsInJpeg(std::string_view jpeg) {
  constexpr uint64_t kPadding = 0xFFFF;
  constexpr uint64_t kApplication1 = 0xFFE1;
  constexpr uint64_t kStartOfScan = 0xFFDA;
  constexpr std::string_view kPrefix("Exif\0\0", 6);
  const Fields file{jpeg, std::endian::big};
  for (uint64_t at = 2; file.Number(at, 1) == 0xFF && file.Number(at, 2) != kStartOfScan;) {
    const uint64_t length = file.Number(at + 2, 2);
    const std::string_view body = file.Text(at + 4, length - 2);
    if (file.Number(at, 2) == kApplication1 && body.starts_with(kPrefix)) {
      return body.substr(kPrefix.size());
    }
    at += file.Number(at, 2) == kPadding ? 1 : 2 + length;
  }
  return {};
}

}  // namespace

// The tags are a TIFF file, whose first directory has a count and then the entries.
Orientation OrientationOf(std::string_view picture) {
  constexpr uint64_t kEntryBytes = 12;
  constexpr uint64_t kOrientationTag = 0x112;
  constexpr uint64_t kShortType = 3;
  const std::string_view tiff =
      picture.starts_with("\x89PNG") ? TagsInPng(picture) : TagsInJpeg(picture);
  const Fields tags{tiff, tiff.starts_with("MM") ? std::endian::big : std::endian::little};
  const uint64_t directory = tags.Number(4, 4);
  for (uint64_t i = 0; i < tags.Number(directory, 2); ++i) {
    const uint64_t entry = directory + 2 + i * kEntryBytes;
    if (tags.Number(entry, 2) != kOrientationTag || tags.Number(entry + 2, 2) != kShortType) {
      continue;
    }
    const uint64_t value = tags.Number(entry + 8, 2);
    if (value >= 1 && value <= std::size(kOrientations)) return kOrientations[value - 1];
  }
  return {};
}

}  // namespace sprat
