// Keeps what a compiler made, by a digest of all that went into it. It lives in $SPRAT_CACHE_DIR,
// or else the user's cache folder. A cache that cannot be used only makes builds slower.
#ifndef TOOLKIT_SYSTEM_BUILD_CACHE_H_
#define TOOLKIT_SYSTEM_BUILD_CACHE_H_

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace sprat {

class CacheKey {
 public:
  CacheKey& Add(std::string_view text);
  const std::string& digest() const { return digest_; }

 private:
  std::string digest_;
};

// Copies the entry to `path`. False if there is none.
bool FetchFromCache(const CacheKey& key, const std::filesystem::path& path);
// Makes room by dropping the entries that were used longest ago.
void StoreInCache(const CacheKey& key, const std::filesystem::path& path);

}  // namespace sprat

#endif  // TOOLKIT_SYSTEM_BUILD_CACHE_H_
