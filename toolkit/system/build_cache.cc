#include "toolkit/system/build_cache.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <cstdlib>
#include <map>

#include "compiler/error.h"
#include "os/folders.h"
#include "toolkit/files/file.h"

namespace sprat {
namespace {

namespace fs = std::filesystem;

// The first digit of a digest picks one of 16 shelves, so that a store scans little.
constexpr uintmax_t kMaxShelfBytes = 32 << 20;

fs::path CacheFolder() {
  if (const char* chosen = std::getenv("SPRAT_CACHE_DIR")) return chosen;
  const fs::path caches = os::UserCacheFolder();
  return caches.empty() ? caches : caches / "sprat";
}

// Empty if there is no cache.
fs::path EntryPath(const CacheKey& key) {
  const fs::path folder = CacheFolder();
  return folder.empty() ? folder : folder / "objects-v1" / key.digest().substr(0, 1) / key.digest();
}

void Trim(const fs::path& shelf) {
  std::multimap<fs::file_time_type, fs::directory_entry, std::greater<>> newest_first;
  for (const fs::directory_entry& entry : fs::directory_iterator(shelf)) {
    newest_first.emplace(entry.last_write_time(), entry);
  }
  uintmax_t bytes = 0;
  for (const auto& [time, entry] : newest_first) {
    bytes += entry.file_size();
    if (bytes > kMaxShelfBytes) fs::remove(entry);
  }
}

}  // namespace

CacheKey& CacheKey::Add(std::string_view text) {
  const XXH128_hash_t part = XXH3_128bits(text.data(), text.size());
  digest_.append(reinterpret_cast<const char*>(&part), sizeof(part));
  const XXH128_hash_t whole = XXH3_128bits(digest_.data(), digest_.size());
  digest_ = fmt::format("{:016x}{:016x}", whole.high64, whole.low64);
  return *this;
}

bool FetchFromCache(const CacheKey& key, const fs::path& path) {
  const fs::path entry = EntryPath(key);
  std::error_code error;
  if (!fs::copy_file(entry, path, fs::copy_options::overwrite_existing, error)) return false;
  fs::last_write_time(entry, fs::file_time_type::clock::now(), error);
  return true;
}

void StoreInCache(const CacheKey& key, const fs::path& path) {
  const fs::path entry = EntryPath(key);
  if (entry.empty()) return;
  try {
    WriteFile(entry, ReadFile(path));
    Trim(entry.parent_path());
  } catch (const std::runtime_error&) {
    // The cache is read-only or full, or another process is trimming it. The build goes on.
    return;
  }
}

}  // namespace sprat
