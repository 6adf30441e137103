// What a kernel sees. A step is a kernel and its plain-data parameters; the interpreter keeps steps
// in the arena, and the compiler prints the same bytes as constants.
#ifndef SPRAT_KERNELS_STEP_H_
#define SPRAT_KERNELS_STEP_H_

#include <stdint.h>

#include "sprat/base/config.h"
#include "sprat/base/status.h"
#include "sprat/base/utility.h"

namespace sprat {

// The blocks of memory that a Ref can point into.
enum Region : uint32_t {
  kConstantRegion = 0,    // The model file, or a compiled model's constants.
  kPersistentRegion = 1,  // State; in the interpreter also steps and tables.
  kScratchRegion = 2,     // Activations and scratch. Further scratch regions follow.
  kRegionCount = 8,
};

inline constexpr int kMaxScratchRegions = kRegionCount - kScratchRegion;

// An address that means the same on every processor: a region and an offset. Zero is "absent".
struct Ref {
  static constexpr uint32_t kOffsetBits = 29;

  static constexpr Ref At(uint32_t region, uint32_t offset) {
    return {region << kOffsetBits | offset};
  }
  constexpr uint32_t region() const { return bits >> kOffsetBits; }
  constexpr uint32_t offset() const { return bits & ((1U << kOffsetBits) - 1); }
  constexpr bool present() const { return bits != 0; }

  uint32_t bits;
};

// Where each region lies.
struct Memory {
  uint8_t* Resolve(Ref ref) const { return base[ref.region()] + ref.offset(); }

  uint8_t* base[kRegionCount];
};

// A kernel's argument. Tensor data is aligned to at least 4 bytes; tables, state and scratch to 8.
class Step {
 public:
  constexpr Step(const void* params, const Memory& memory) : params_(params), memory_(&memory) {}

  template <typename Params>
  const Params& params() const {
    return *static_cast<const Params*>(params_);
  }
  // The array that follows the parameters: see OpContext::AddStep.
  template <typename T, typename Params>
  const T* trailing() const {
    return reinterpret_cast<const T*>(&params<Params>() + 1);
  }

  template <typename T = uint8_t>
  const T* In(Ref ref) const {
    return reinterpret_cast<const T*>(memory_->Resolve(ref));
  }
  template <typename T = uint8_t>
  const T* OptionalIn(Ref ref) const {
    return ref.present() ? In<T>(ref) : nullptr;
  }
  template <typename T = uint8_t>
  T* Out(Ref ref) const {
    return reinterpret_cast<T*>(memory_->Resolve(ref));
  }

  const Memory& memory() const { return *memory_; }

 private:
  const void* params_;
  const Memory* memory_;
};

// A kernel is `Code Name(Step step)` in namespace sprat. It returns Code::kOk, or the fault that it
// found in its data.
using KernelFunction = Code (*)(Step);

// What a control-flow kernel returns to continue at the step that its JumpParams name.
inline constexpr Code kJump = static_cast<Code>(0xFF);

// The first member of the parameters of a kernel that may return kJump.
struct JumpParams {
  uint32_t target;
};

// A pointer among parameters, the same size on every processor so that the arena has one layout.
// A step that holds one cannot be compiled ahead of time.
template <typename Pointer>
class PointerSlot {
 public:
  Pointer get() const { return LoadUnaligned<Pointer>(words_); }
  void set(Pointer pointer) { StoreUnaligned<Pointer>(words_, 0, pointer); }

 private:
  uint32_t words_[2];
};

}  // namespace sprat

#endif  // SPRAT_KERNELS_STEP_H_
