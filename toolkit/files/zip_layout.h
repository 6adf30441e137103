// A zip archive is its members, each behind a header; a directory with an entry for each; and an
// end record. A large one has a second end record, and a locator of it, before that.
#ifndef TOOLKIT_FILES_ZIP_LAYOUT_H_
#define TOOLKIT_FILES_ZIP_LAYOUT_H_

#include <string_view>

#include "toolkit/files/fields.h"

namespace sprat::zip {

inline constexpr std::string_view kHeaderMark = "PK\3\4";
inline constexpr size_t kHeaderBytes = 30;

inline constexpr std::string_view kEntryMark = "PK\1\2";
inline constexpr size_t kEntryBytes = 46;
inline constexpr size_t kEntryLengths[] = {28, 30, 32};  // Of what follows: name, extras, comment.
inline constexpr size_t kEntryMemberOffset = 42;

inline constexpr std::string_view kLargeEndMark = "PK\6\6";
inline constexpr size_t kLargeEndBytes = 56;
inline constexpr std::string_view kLocatorMark = "PK\6\7";
inline constexpr size_t kLocatorBytes = 20;

inline constexpr std::string_view kEndMark = "PK\5\6";
inline constexpr size_t kEndBytes = 22;
inline constexpr size_t kEndDirectoryBytes = 12;
inline constexpr size_t kEndDirectoryOffset = 16;

// With what follows it.
inline size_t EntryBytes(Fields entry) {
  size_t bytes = kEntryBytes;
  for (const size_t length : kEntryLengths) bytes += entry.Number(length, 2);
  return bytes;
}

// Where the end record is, or npos. A comment may follow it.
inline size_t FindEnd(std::string_view file) {
  if (file.size() < kEndBytes) return std::string_view::npos;
  const size_t first = file.size() - std::min(file.size(), kEndBytes + UINT16_MAX);
  const size_t end = file.substr(first).rfind(kEndMark, file.size() - first - kEndBytes);
  return end == std::string_view::npos ? end : first + end;
}

}  // namespace sprat::zip

#endif  // TOOLKIT_FILES_ZIP_LAYOUT_H_
