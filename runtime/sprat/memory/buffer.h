// A block of RAM that a load has asked for and the planner has to place.
#ifndef SPRAT_MEMORY_BUFFER_H_
#define SPRAT_MEMORY_BUFFER_H_

#include <stdint.h>

#include "sprat/kernels/step.h"
#include "sprat/memory/workspace.h"
#include "sprat/observer.h"

namespace sprat {

inline constexpr uint32_t kBufferAlignment = 8;

// A slot in the program that points into a buffer. Until planning ends it holds the offset inside.
struct UseRecord {
  uint32_t slot;
  Handle next;
};

struct Buffer {
  enum class Stage : uint8_t {
    kWaiting,
    kPinned,  // To `position`, by an offline plan.
    kNested,  // The same, and it may overlap other pinned buffers.
    kPlaced,
    kFolded,  // Computed at load, and now a constant at `address`.
    kMerged,  // Its uses went to another buffer.
  };

  bool pinned() const { return stage == Stage::kPinned || stage == Stage::kNested; }

  Handle next;  // In order of creation, and so of `first`.
  Handle uses;
  uint32_t bytes;  // A multiple of kBufferAlignment.
  uint32_t first;  // The clock at its first and last use.
  uint32_t last;
  // The output of the step at `last` may overlap this buffer if it starts this far below it.
  int32_t lead;
  Ref address;
  BufferKind kind;
  Stage stage;
  bool is_whole_output;  // Of the step at `first`.
  bool in_layout;        // This and the rest are the planner's.

  int32_t position;
  Handle next_live;
  Handle next_conflict;
};

}  // namespace sprat

#endif  // SPRAT_MEMORY_BUFFER_H_
