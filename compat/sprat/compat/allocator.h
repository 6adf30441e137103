// An arena that several interpreters can share. Models take it from the bottom up, and small
// objects, the allocator among them, from the top down.
#ifndef SPRAT_COMPAT_ALLOCATOR_H_
#define SPRAT_COMPAT_ALLOCATOR_H_

#include "sprat/base/utility.h"
#include "sprat/compat/types.h"

namespace sprat {
struct MemoryUse;
namespace compat {
// Selects the placement new below: some toolchains have no <new>.
struct At {
  void* address;
};
}  // namespace compat
}  // namespace sprat

inline void* operator new(size_t /*bytes*/, sprat::compat::At at) noexcept { return at.address; }

namespace tflite {

constexpr int MicroArenaBufferAlignment() { return 16; }

inline size_t AlignSizeUp(size_t size, size_t alignment) { return sprat::RoundUp(size, alignment); }
template <typename T>
size_t AlignSizeUp(size_t count = 1) {
  return count * sizeof(T);
}
inline uint8_t* AlignPointerDown(uint8_t* data, size_t alignment) {
  return data - reinterpret_cast<uintptr_t>(data) % alignment;
}
inline uint8_t* AlignPointerUp(uint8_t* data, size_t alignment) {
  return data + (alignment - reinterpret_cast<uintptr_t>(data) % alignment) % alignment;
}

// kLinear keeps every tensor's value for MicroInterpreter::GetTensor.
enum class MemoryPlannerType { kGreedy, kLinear };

class MicroAllocator {
 public:
  // Null, with a log, if the arena cannot hold the allocator. Any alignment will do.
  static MicroAllocator* Create(uint8_t* arena, size_t bytes,
                                MemoryPlannerType planner = MemoryPlannerType::kGreedy);
  // Activations go to the second arena as far as they fit.
  static MicroAllocator* Create(uint8_t* arena, size_t bytes, uint8_t* activation_arena,
                                size_t activation_bytes,
                                MemoryPlannerType planner = MemoryPlannerType::kGreedy);
  static size_t GetDefaultTailUsage(bool /*planner_given*/ = false) {
    return AlignSizeUp(sizeof(MicroAllocator), MicroArenaBufferAlignment());
  }

  // Zeroed and aligned to 16. Null, with a log, if there is no room.
  void* AllocatePersistentBuffer(size_t bytes);
  // The most that was in use at once, in both arenas.
  size_t used_bytes() const { return peak_ + second_arena_peak_; }
  bool preserves_all_tensor() const { return planner_ == MemoryPlannerType::kLinear; }

 protected:
  friend class MicroInterpreter;

  MicroAllocator(uint8_t* arena, size_t bytes, MemoryPlannerType planner);

  // `Allocator` adds no data to this class.
  template <typename Allocator>
  static Allocator* CreateIn(uint8_t* arena, size_t bytes, MemoryPlannerType planner) {
    MicroAllocator draft(arena, bytes, planner);
    void* place = draft.AllocatePersistentBuffer(sizeof(Allocator));
    return new (sprat::compat::At{place}) Allocator(draft);
  }

  sprat::MutableBytes free_space() const { return {bottom_, static_cast<size_t>(top_ - bottom_)}; }
  size_t taken_bytes() const { return size_ - free_space().size(); }
  // Takes the start of free_space() for a model that was loaded there.
  void Commit(const sprat::MemoryUse& use);

  uint8_t* bottom_ = nullptr;
  uint8_t* top_ = nullptr;
  size_t size_ = 0;  // Up to the last aligned address.
  size_t peak_ = 0;
  size_t second_arena_peak_ = 0;
  sprat::MutableBytes shared_;  // Where the next model's activations go first.
  size_t program_bytes_ = 0;
  size_t state_bytes_ = 0;
  size_t activation_bytes_ = 0;
  MemoryPlannerType planner_;
  bool has_second_arena_ = false;
};

class RecordingMicroAllocator : public MicroAllocator {
 public:
  static RecordingMicroAllocator* Create(uint8_t* arena, size_t bytes) {
    return CreateIn<RecordingMicroAllocator>(arena, bytes, MemoryPlannerType::kGreedy);
  }

  void PrintAllocations() const;

  const RecordingMicroAllocator* GetSimpleMemoryAllocator() const { return this; }
  size_t GetUsedBytes() const { return used_bytes(); }
  size_t GetNonPersistentUsedBytes() const { return activation_bytes_; }
  size_t GetPersistentUsedBytes() const { return taken_bytes() - activation_bytes_; }

 private:
  friend class MicroAllocator;

  explicit RecordingMicroAllocator(const MicroAllocator& draft) : MicroAllocator(draft) {}
};

}  // namespace tflite

#endif  // SPRAT_COMPAT_ALLOCATOR_H_
