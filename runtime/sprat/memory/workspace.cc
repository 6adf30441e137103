#include "sprat/memory/workspace.h"

#include <string.h>

#include "sprat/base/config.h"
#include "sprat/base/limits.h"

namespace sprat {

SPRAT_COLD Workspace::Workspace(MutableBytes arena)
    : base_(arena.data()),
      size_(static_cast<uint32_t>(Min<size_t>(arena.size(), kMaxArenaBytes)) & ~3U) {}

SPRAT_COLD bool Workspace::Reserve(uint64_t bytes) {
  const auto request = static_cast<uint32_t>(Min<uint64_t>(bytes, kMaxArenaBytes + 4));
  peak_ = Max<uint32_t>(peak_, lasting_ + temporary_ + RoundUp<uint32_t>(request, 4));
  return peak_ <= size_;
}

SPRAT_COLD void* Workspace::AddLasting(uint64_t bytes, uint32_t alignment) {
  const uint32_t gap = (0 - lasting_) & (alignment - 1);
  if (!Reserve(bytes + gap)) return nullptr;
  const uint32_t size = gap + RoundUp<uint32_t>(static_cast<uint32_t>(bytes), 4);
  uint8_t* start = base_ + lasting_;
  memset(start, 0, size);
  lasting_ += size;
  return start + gap;
}

SPRAT_COLD Handle Workspace::AddTemporary(uint64_t bytes) {
  if (!Reserve(bytes)) return 0;
  const uint32_t size = RoundUp<uint32_t>(static_cast<uint32_t>(bytes), 4);
  temporary_ += size;
  memset(base_ + size_ - temporary_, 0, size);
  return temporary_;
}

}  // namespace sprat
