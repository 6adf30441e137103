// What a load leaves at the start of the arena. Records name each other by their offset in the
// arena, and 0 ends a list. State follows them, and then the activations.
#ifndef SPRAT_LOAD_PROGRAM_H_
#define SPRAT_LOAD_PROGRAM_H_

#include <stdint.h>

#include "sprat/base/shape.h"
#include "sprat/interpreter.h"
#include "sprat/kernels/step.h"

namespace sprat {

struct ProgramHeader {
  MemoryUse memory_use;
  uint32_t first_entry;
  uint32_t first_reset_step;
  uint32_t first_release_step;
};

// The step's parameters follow it.
struct StepRecord {
  PointerSlot<KernelFunction> kernel;
  uint32_t next;
  uint16_t subgraph;
  uint16_t op_index;
};

struct PortRecord {
  Ref data;
  Shape shape;
};

// The main subgraph, or that of a signature. Its inputs' PortRecords follow it, then its outputs'.
struct EntryRecord {
  PortRecord* ports() { return reinterpret_cast<PortRecord*>(this + 1); }
  const PortRecord* ports() const { return reinterpret_cast<const PortRecord*>(this + 1); }

  uint32_t next;
  uint32_t subgraph;
  uint32_t first_step;
  uint32_t input_count;
  uint32_t output_count;
};

}  // namespace sprat

#endif  // SPRAT_LOAD_PROGRAM_H_
