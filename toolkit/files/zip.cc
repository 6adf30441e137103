#include "toolkit/files/zip.h"

#include <fmt/core.h>
#include <zlib.h>

#include <fstream>
#include <memory>
#include <new>
#include <utility>

#include "compiler/bytes.h"
#include "compiler/error.h"
#include "toolkit/files/fields.h"
#include "toolkit/files/file.h"
#include "toolkit/files/zip_layout.h"
#include "toolkit/text/names.h"

namespace sprat {
namespace {

constexpr uint64_t kStored = 0;
constexpr uint64_t kDeflated = 8;
constexpr int kBareStream = -MAX_WBITS;  // Without zlib's own header.
constexpr size_t kBlockBytes = 1 << 16;

[[noreturn]] void FailAsArchive(std::string_view cause) {
  throw Error(fmt::format("not a valid .npz file: {}", cause));
}

// A size or an offset that is too large for its field is in the extra field of Zip64.
void ReadLargeFields(Fields extras, ZipReader::Member& member) {
  constexpr uint64_t kZip64Extra = 1;
  for (uint64_t at = 0; at < extras.data.size(); at += 4 + extras.Number(at + 2, 2)) {
    if (extras.Number(at, 2) != kZip64Extra) continue;
    uint64_t next = at + 4;
    for (uint64_t* field : {&member.bytes, &member.packed_bytes, &member.offset}) {
      if (*field == UINT32_MAX) *field = extras.Number(std::exchange(next, next + 8), 8);
    }
  }
}

std::vector<ZipReader::Member> MembersIn(Fields directory) {
  std::vector<ZipReader::Member> members;
  for (uint64_t at = 0; at < directory.data.size();) {
    const Fields entry{directory.data.substr(at)};
    const uint64_t name_bytes = entry.Number(zip::kEntryLengths[0], 2);
    at += zip::EntryBytes(entry);
    if (!entry.data.starts_with(zip::kEntryMark) || at > directory.data.size()) {
      FailAsArchive("its directory is damaged");
    }
    members.push_back({.name = std::string(entry.Text(zip::kEntryBytes, name_bytes)),
                       .method = entry.Number(10, 2),
                       .checksum = entry.Number(16, 4),
                       .bytes = entry.Number(24, 4),
                       .packed_bytes = entry.Number(20, 4),
                       .offset = entry.Number(zip::kEntryMemberOffset, 4)});
    if ((entry.Number(8, 2) & 1) != 0) FailAsArchive("it is encrypted");
    ReadLargeFields(
        {entry.Text(zip::kEntryBytes + name_bytes, entry.Number(zip::kEntryLengths[1], 2))},
        members.back());
  }
  return members;
}

uint64_t Checksum(uint64_t so_far, std::string_view text) {
  return text.empty() ? so_far : crc32_z(so_far, AsBytes(text).data(), text.size());
}

std::string Deflated(std::string_view text) {
  constexpr int kMemoryLevel = 8;
  z_stream stream{};
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, kBareStream, kMemoryLevel,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, int (*)(z_stream*)> owner(&stream, deflateEnd);
  std::string packed(deflateBound(&stream, text.size()), '\0');
  stream.next_in = AsBytes(text).data();
  stream.avail_in = text.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  return packed;
}

// Little-endian numbers, each with its size in bytes.
std::string Record(std::initializer_list<std::pair<uint64_t, int>> fields) {
  std::string record;
  for (const auto& [value, bytes] : fields) {
    for (int i = 0; i < bytes; ++i) record += static_cast<char>(value >> 8 * i);
  }
  return record;
}

}  // namespace

class ZipReader::Unpacker {
 public:
  Unpacker(Source source, Member member) : source_(std::move(source)), member_(std::move(member)) {
    if (member_.method != kStored && member_.method != kDeflated) {
      Fail(fmt::format("is compressed by method {}, which NumPy never uses", member_.method));
    }
    const std::string header = source_(member_.offset, zip::kHeaderBytes);
    if (!header.starts_with(zip::kHeaderMark)) Fail("is damaged: it has no header");
    next_ = member_.offset + zip::kHeaderBytes + Fields{header}.Number(26, 2) +
            Fields{header}.Number(28, 2);
    if (inflateInit2(&stream_, kBareStream) != Z_OK) throw std::bad_alloc();
  }
  Unpacker(const Unpacker&) = delete;
  Unpacker& operator=(const Unpacker&) = delete;
  ~Unpacker() { inflateEnd(&stream_); }

  // Grows as it reads, since a stated size may be false.
  std::string Read(size_t bytes) {
    std::string data;
    while (data.size() < bytes && member_.bytes > 0) {
      const size_t wanted = std::min<uint64_t>({bytes - data.size(), member_.bytes, kBlockBytes});
      const std::string block = member_.method == kStored ? Take(wanted) : Inflate(wanted);
      checksum_ = Checksum(checksum_, block);
      member_.bytes -= block.size();
      data += block;
    }
    if (member_.bytes == 0 && checksum_ != member_.checksum) {
      Fail("is damaged: its checksum is wrong");
    }
    return data;
  }

 private:
  [[noreturn]] void Fail(std::string_view cause) const {
    throw Error(fmt::format("member '{}' {}", Printable(member_.name), cause));
  }

  std::string Take(size_t bytes) {
    std::string block = source_(next_, std::min<uint64_t>(bytes, member_.packed_bytes));
    if (block.empty()) Fail("is damaged: it is cut short");
    next_ += block.size();
    member_.packed_bytes -= block.size();
    return block;
  }

  std::string Inflate(size_t bytes) {
    if (stream_.avail_in == 0 && member_.packed_bytes > 0) {
      packed_ = Take(kBlockBytes);
      stream_.next_in = AsBytes(packed_).data();
      stream_.avail_in = packed_.size();
    }
    std::string block(bytes, '\0');
    stream_.next_out = reinterpret_cast<Bytef*>(block.data());
    stream_.avail_out = bytes;
    const int result = inflate(&stream_, Z_NO_FLUSH);
    block.resize(bytes - stream_.avail_out);
    if (result != Z_OK && (result != Z_STREAM_END || block.empty())) {
      Fail(fmt::format("is damaged: {}", stream_.msg != nullptr ? stream_.msg : "it is cut short"));
    }
    return block;
  }

  Source source_;
  Member member_;  // Its sizes count down.
  uint64_t next_ = 0;
  uint64_t checksum_ = 0;
  std::string packed_;
  z_stream stream_{};
};

ZipReader::ZipReader(Source source, uint64_t size) : source_(std::move(source)) {
  const uint64_t tail_bytes =
      std::min<uint64_t>(size, zip::kLocatorBytes + zip::kEndBytes + UINT16_MAX);
  const std::string tail = source_(size - tail_bytes, tail_bytes);
  const size_t end = zip::FindEnd(tail);
  if (end == std::string::npos) {
    FailAsArchive("it has no directory at its end, so it may be cut short");
  }
  const Fields fields{tail};
  uint64_t bytes = fields.Number(end + zip::kEndDirectoryBytes, 4);
  uint64_t offset = fields.Number(end + zip::kEndDirectoryOffset, 4);
  if (fields.Text(end - zip::kLocatorBytes, 4) == zip::kLocatorMark) {
    const std::string large =
        source_(fields.Number(end - zip::kLocatorBytes + 8, 8), zip::kLargeEndBytes);
    if (!large.starts_with(zip::kLargeEndMark)) FailAsArchive("its directory is damaged");
    bytes = Fields{large}.Number(40, 8);
    offset = Fields{large}.Number(48, 8);
  }
  if (offset > size || bytes > std::min(size - offset, kMaxFileBytes)) {
    FailAsArchive("its directory is damaged");
  }
  members_ = MembersIn({source_(offset, bytes)});
}

ZipReader ZipReader::OfContents(std::string_view contents) {
  const auto read = [contents](uint64_t offset, size_t bytes) {
    return std::string(Fields{contents}.Text(offset, bytes));
  };
  return {read, contents.size()};
}

ZipReader ZipReader::OfFile(const std::filesystem::path& path) {
  const auto file = std::make_shared<std::ifstream>(path, std::ios::binary | std::ios::ate);
  if (!*file) throw Error("it cannot be read");
  const auto read = [file](uint64_t offset, size_t bytes) {
    std::string block(bytes, '\0');
    file->clear();
    file->seekg(static_cast<std::streamoff>(offset)).read(block.data(), std::ssize(block));
    block.resize(file->gcount());
    return block;
  };
  return {read, static_cast<uint64_t>(file->tellg())};
}

ZipReader::Stream ZipReader::Open(const Member& member) const {
  return [unpacker = std::make_shared<Unpacker>(source_, member)](size_t bytes) {
    return unpacker->Read(bytes);
  };
}

std::string FormatZip(const std::map<std::string, std::string>& members) {
  constexpr uint64_t kVersion = 45;  // That of Zip64.
  constexpr uint64_t kNamesAreUtf8 = 1 << 11;
  constexpr uint64_t kFirstDate = 1 << 5 | 1;
  std::string archive;
  std::string directory;
  for (const auto& [name, contents] : members) {
    if (archive.size() + contents.size() > kMaxFileBytes || name.size() > UINT16_MAX) {
      throw Error(fmt::format("'{}' is too large for a .npz file of {} bytes", Printable(name),
                              kMaxFileBytes));
    }
    const std::string packed = Deflated(contents);
    const std::string facts = Record({{kVersion, 2},
                                      {kNamesAreUtf8, 2},
                                      {kDeflated, 2},
                                      {0, 2},
                                      {kFirstDate, 2},
                                      {Checksum(0, contents), 4},
                                      {packed.size(), 4},
                                      {contents.size(), 4},
                                      {name.size(), 2},
                                      {0, 2}});
    directory.append(zip::kEntryMark).append(Record({{kVersion, 2}})).append(facts);
    directory.append(Record({{0, 2}, {0, 8}, {archive.size(), 4}})).append(name);
    archive.append(zip::kHeaderMark).append(facts).append(name).append(packed);
  }
  const uint64_t offset = archive.size();
  const uint64_t count = members.size();
  archive += directory;
  if (count >= UINT16_MAX) {
    archive.append(zip::kLargeEndMark) += Record({{zip::kLargeEndBytes - 12, 8},
                                                  {kVersion, 2},
                                                  {kVersion, 2},
                                                  {0, 8},
                                                  {count, 8},
                                                  {count, 8},
                                                  {directory.size(), 8},
                                                  {offset, 8}});
    archive.append(zip::kLocatorMark) += Record({{0, 4}, {offset + directory.size(), 8}, {1, 4}});
  }
  const uint64_t stated = std::min<uint64_t>(count, UINT16_MAX);
  archive.append(zip::kEndMark) +=
      Record({{0, 4}, {stated, 2}, {stated, 2}, {directory.size(), 4}, {offset, 4}, {0, 2}});
  return archive;
}

}  // namespace sprat
