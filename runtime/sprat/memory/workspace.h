// The arena during a load. What will last grows up from its start. The loader's own records grow
// down from its end, and are overwritten by state and activations afterwards. Sizes never depend
// on the arena's size or address, so the peak measured in one arena holds for any other.
#ifndef SPRAT_MEMORY_WORKSPACE_H_
#define SPRAT_MEMORY_WORKSPACE_H_

#include <stdint.h>

#include "sprat/base/utility.h"

namespace sprat {

// Names a temporary record by its distance from the end, so a newer one has a larger handle.
using Handle = uint32_t;

class Workspace {
 public:
  explicit Workspace(MutableBytes arena);

  // Both give zeroed memory, or null and 0 when the arena is full.
  void* AddLasting(uint64_t bytes, uint32_t alignment);
  Handle AddTemporary(uint64_t bytes);

  template <typename T>
  T& Temporary(Handle handle) const {
    return *reinterpret_cast<T*>(base_ + size_ - handle);
  }
  template <typename T>
  T& Lasting(uint32_t offset) const {
    return *reinterpret_cast<T*>(base_ + offset);
  }
  uint32_t OffsetOf(const void* lasting) const {
    return static_cast<uint32_t>(static_cast<const uint8_t*>(lasting) - base_);
  }

  uint8_t* base() const { return base_; }
  uint32_t size() const { return size_; }
  uint32_t lasting_bytes() const { return lasting_; }
  uint32_t temporary_bytes() const { return temporary_; }
  // Includes a request that failed.
  uint32_t peak_bytes() const { return peak_; }

 private:
  bool Reserve(uint64_t bytes);

  uint8_t* base_;
  uint32_t size_;
  uint32_t lasting_ = 0;
  uint32_t temporary_ = 0;
  uint32_t peak_ = 0;
};

}  // namespace sprat

#endif  // SPRAT_MEMORY_WORKSPACE_H_
