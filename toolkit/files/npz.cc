#include "toolkit/files/npz.h"

#include <fmt/core.h>

#include <utility>

#include "compiler/error.h"
#include "toolkit/files/file.h"
#include "toolkit/files/npy.h"
#include "toolkit/files/zip.h"
#include "toolkit/text/names.h"

namespace sprat {
namespace {

constexpr std::string_view kSuffix = ".npy";

bool IsArrayMember(std::string_view name) {
  return name.ends_with(kSuffix) && !name.starts_with("__MACOSX/");
}

}  // namespace

std::vector<std::string> Npz::ArrayNames() const {
  std::vector<std::string> names;
  names.reserve(arrays.size());
  for (const auto& [name, array] : arrays) names.push_back(name);
  return names;
}

void Npz::ExpectNumbers(const std::string& name) const {
  if (!others.contains(name + std::string(kSuffix))) return;
  throw Error(fmt::format("array '{}' holds text or objects, not plain numbers", Printable(name)));
}

bool IsNpz(std::string_view contents) { return contents.starts_with("PK"); }

Npz ParseNpz(std::string_view contents) {
  const ZipReader archive = ZipReader::OfContents(contents);
  Npz npz;
  uint64_t room = kMaxFileBytes;
  for (const ZipReader::Member& entry : archive.members()) {
    if (entry.bytes > room) {
      throw Error(fmt::format("it unpacks to more than {} bytes", kMaxFileBytes));
    }
    room -= entry.bytes;
    const std::string& name = entry.name;
    std::string member = archive.Open(entry)(entry.bytes);
    const std::string place = fmt::format("member '{}'", Printable(name));
    const std::string_view npy = member;
    if (IsArrayMember(name) && WithPlace(place, [&] { return NpyHoldsNumbers(npy); })) {
      npz.arrays[name.substr(0, name.size() - kSuffix.size())] =
          WithPlace(place, [&] { return ParseNpy(npy); });
    } else {
      npz.others[name] = std::move(member);
    }
  }
  return npz;
}

std::vector<std::string> NpzArrayNames(const std::filesystem::path& path) {
  const ZipReader archive = ZipReader::OfFile(path);
  std::vector<std::string> names;
  for (const ZipReader::Member& member : archive.members()) {
    if (IsArrayMember(member.name)) {
      names.push_back(member.name.substr(0, member.name.size() - kSuffix.size()));
    }
  }
  return names;
}

NpyRows OpenNpzArray(const std::filesystem::path& path, const std::string& name) {
  const ZipReader archive = ZipReader::OfFile(path);
  for (const ZipReader::Member& member : archive.members()) {
    if (member.name == name + std::string(kSuffix)) return NpyRows(archive.Open(member));
  }
  throw Error(fmt::format("it has no array '{}'", Printable(name)));
}

std::string FormatNpz(const Npz& npz) {
  std::map<std::string, std::string> members = npz.others;
  for (const auto& [name, array] : npz.arrays) {
    members[name + std::string(kSuffix)] = FormatNpy(array);
  }
  return FormatZip(members);
}

}  // namespace sprat
