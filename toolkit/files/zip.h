// Zip archives whose members are stored or deflated, as NumPy writes them. Errors name no file.
#ifndef TOOLKIT_FILES_ZIP_H_
#define TOOLKIT_FILES_ZIP_H_

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace sprat {

class ZipReader {
 public:
  struct Member {
    std::string name;
    uint64_t method;
    uint64_t checksum;
    uint64_t bytes;
    uint64_t packed_bytes;
    uint64_t offset;
  };
  // Gives the next bytes: as many as asked for, or all that are left. It outlives the reader.
  using Stream = std::function<std::string(size_t bytes)>;

  // `contents` must outlive this and its streams.
  static ZipReader OfContents(std::string_view contents);
  // Reads only what is asked for.
  static ZipReader OfFile(const std::filesystem::path& path);

  const std::vector<Member>& members() const { return members_; }
  Stream Open(const Member& member) const;

 private:
  using Source = std::function<std::string(uint64_t offset, size_t bytes)>;
  class Unpacker;

  ZipReader(Source source, uint64_t size);

  Source source_;
  std::vector<Member> members_;
};

// The same members always give the same bytes.
std::string FormatZip(const std::map<std::string, std::string>& members);

}  // namespace sprat

#endif  // TOOLKIT_FILES_ZIP_H_
