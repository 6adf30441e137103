#include "sprat/compat/allocator.h"

#include "sprat/interpreter.h"

namespace tflite {
namespace {

constexpr size_t kAlignment = sprat::kArenaAlignment;
static_assert(kAlignment == MicroArenaBufferAlignment());

}  // namespace

MicroAllocator::MicroAllocator(uint8_t* arena, size_t bytes, MemoryPlannerType planner)
    : planner_(planner) {
  if (arena == nullptr || bytes < kAlignment) return;
  bottom_ = AlignPointerUp(arena, kAlignment);
  top_ = AlignPointerDown(arena + bytes, kAlignment);
  size_ = static_cast<size_t>(top_ - arena);
}

MicroAllocator* MicroAllocator::Create(uint8_t* arena, size_t bytes, MemoryPlannerType planner) {
  return CreateIn<MicroAllocator>(arena, bytes, planner);
}

MicroAllocator* MicroAllocator::Create(uint8_t* arena, size_t bytes, uint8_t* activation_arena,
                                       size_t activation_bytes, MemoryPlannerType planner) {
  MicroAllocator* allocator = Create(arena, bytes, planner);
  if (allocator == nullptr) return nullptr;
  allocator->shared_ = MicroAllocator(activation_arena, activation_bytes, planner).free_space();
  allocator->has_second_arena_ = true;
  return allocator;
}

void* MicroAllocator::AllocatePersistentBuffer(size_t bytes) {
  if (bytes > free_space().size()) {
    MicroPrintf("the arena is too small: %lu more bytes are needed, and %lu are free",
                static_cast<unsigned long>(bytes), static_cast<unsigned long>(free_space().size()));
    return nullptr;
  }
  top_ -= AlignSizeUp(bytes, kAlignment);
  peak_ = sprat::Max(peak_, taken_bytes());
  if (bytes != 0) memset(top_, 0, bytes);
  return top_;
}

void MicroAllocator::Commit(const sprat::MemoryUse& use) {
  peak_ = sprat::Max(peak_, taken_bytes() + AlignSizeUp(use.arena_bytes, kAlignment));
  const size_t activations = AlignSizeUp(use.activation_bytes, kAlignment);
  bottom_ += use.program_bytes + use.state_bytes;
  if (has_second_arena_) {
    const size_t used = shared_.empty() ? 0 : AlignSizeUp(use.region_bytes[0], kAlignment);
    second_arena_peak_ = sprat::Max(second_arena_peak_, used);
  } else if (activations > shared_.size()) {
    shared_ = {bottom_, activations};
  }
  bottom_ += activations;
  program_bytes_ += use.program_bytes;
  state_bytes_ += use.state_bytes;
  activation_bytes_ += activations;
}

void RecordingMicroAllocator::PrintAllocations() const {
  const auto print = [](const char* what, size_t bytes) {
    MicroPrintf("%-24s%8lu bytes", what, static_cast<unsigned long>(bytes));
  };
  print("arena needed", used_bytes());
  print("  steps and tables", program_bytes_);
  print("  state", state_bytes_);
  print("  activations", activation_bytes_);
  print("  interface objects", GetPersistentUsedBytes() - program_bytes_ - state_bytes_);
  print("  during the load only", peak_ - taken_bytes());
}

}  // namespace tflite
