#include "toolkit/files/labels.h"

#include <algorithm>

#include "toolkit/files/file.h"
#include "toolkit/files/npz.h"
#include "toolkit/text/lines.h"

namespace sprat {
namespace {

// The part of `file` from which a zip archive at its end counts its offsets: all of it if a zip
// tool appended the archive, and less if the two were concatenated. Empty if there is none.
std::string_view AppendedZip(std::string_view file) {
  constexpr size_t kEndRecordBytes = 22;
  const size_t search_from = file.size() - std::min(file.size(), kEndRecordBytes + UINT16_MAX);
  size_t end = file.substr(search_from).rfind("PK\5\6");
  if (end == std::string_view::npos || (end += search_from) + kEndRecordBytes > file.size()) {
    return {};
  }
  const uint64_t directory_bytes = LoadUnaligned<uint32_t>(&file[end + 12]);
  const uint64_t directory_offset = LoadUnaligned<uint32_t>(&file[end + 16]);
  if (directory_bytes + directory_offset > end) return {};
  // Weights can hold the end record's signature by chance.
  if (!file.substr(end - directory_bytes).starts_with("PK\1\2")) return {};
  return file.substr(end - directory_bytes - directory_offset);
}

}  // namespace

Labels ParseLabels(std::string_view text) {
  Labels labels;
  Labels unnumbered;
  for (const std::string_view line : SplitLines(Trim(text))) {
    const std::string index = std::to_string(labels.size());
    const std::string& label = labels.emplace_back(Trim(line));
    if (label.starts_with(index) && label.find_first_of(" \t:") == index.size()) {
      unnumbered.emplace_back(Trim(label.substr(index.size()), " \t:"));
    }
  }
  return unnumbered.size() == labels.size() ? unnumbered : labels;
}

Labels AppendedLabels(std::string_view model) {
  const std::string_view zip = AppendedZip(model);
  if (zip.empty()) return {};
  std::map<std::string, std::string> members = ParseNpz(zip).others;
  std::erase_if(members, [](const auto& member) {
    const std::string name = Lowercase(member.first);
    return name.starts_with("__macosx/") || name.ends_with('/') ||
           name.find("vocab") != std::string::npos;
  });
  // In sorted order labels.txt comes before its translations, such as labels_fr.txt.
  for (const auto& [name, text] : members) {
    if (Lowercase(name).find("label") != std::string::npos) return ParseLabels(text);
  }
  std::erase_if(members, [](const auto& member) { return !member.first.ends_with(".txt"); });
  return members.size() == 1 ? ParseLabels(members.begin()->second) : Labels();
}

}  // namespace sprat
