// Collects steps and the buffers that they use, then plans memory and fills in every address. It
// knows nothing of models or operators.
#ifndef SPRAT_LOAD_PROGRAM_BUILDER_H_
#define SPRAT_LOAD_PROGRAM_BUILDER_H_

#include <stdint.h>

#include "sprat/base/status.h"
#include "sprat/load/program.h"
#include "sprat/memory/buffer.h"
#include "sprat/memory/workspace.h"
#include "sprat/observer.h"

namespace sprat {

// Functions that allocate return null or 0 once the arena is full, and full() then stays true.
class ProgramBuilder {
 public:
  // A point to which the invocation steps can be cut back.
  struct Mark {
    uint32_t* step_link;
    Handle last_buffer;
  };

  ProgramBuilder(MutableBytes arena, Observer* observer);

  Workspace& workspace() { return workspace_; }
  const Workspace& workspace() const { return workspace_; }
  bool full() const { return workspace_.peak_bytes() > workspace_.size(); }
  uint32_t clock() const { return clock_; }

  // The invocation steps that follow belong to this entry, until EndEntry.
  EntryRecord* BeginEntry(uint32_t subgraph, uint32_t input_count, uint32_t output_count);
  void EndEntry() { ++clock_; }
  bool HasEntry(uint32_t subgraph) const;

  // `place` gives the subgraph and operator. Returns the parameters.
  void* AddStep(Kernel kernel, uint32_t params_bytes, Phase phase, StepInfo place);
  uint32_t StepId(const void* params) const {
    return workspace_.OffsetOf(params) - static_cast<uint32_t>(sizeof(StepRecord));
  }
  void* AddTable(uint64_t bytes, Ref* address);

  Handle AddBuffer(uint64_t bytes, BufferKind kind);
  Buffer& buffer(Handle handle) const { return workspace_.Temporary<Buffer>(handle); }
  Handle first_buffer() const { return first_buffer_; }
  // Points `slot` at `offset` in the buffer, which is then live at the present clock.
  void Bind(Handle handle, uint32_t offset, Ref* slot, int32_t lead);
  void KeepLive(Handle handle);
  // From now on `into` stands for both. They must be equal in size, and `into` the older.
  void Merge(Handle from, Handle into);

  Mark mark() const { return {step_links_[0], last_buffer_}; }
  // The bytes of all buffers added since the mark, saturating.
  uint32_t BytesSince(const Mark& since) const;
  // Runs the steps added since the mark, with their buffers turned into constants.
  Code Fold(const Mark& since, Bytes model);
  void DropSteps(const Mark& since);

  // Plans memory. On success the program is complete and `memory` has its scratch regions.
  Status Finish(const LoadOptions& options, Memory* memory);
  // The error to give when full().
  Status ArenaFailure() const;

 private:
  ProgramHeader& header() const { return workspace_.Lasting<ProgramHeader>(0); }
  Handle FirstBufferSince(const Mark& since) const;
  void ResolveUses(const Buffer& placed, Observer* observer) const;
  uint64_t PlaceState(uint32_t start);
  void FillRegion(uint32_t index, MutableBytes region, bool decoded_only, Memory* memory);

  Workspace workspace_;
  Observer* observer_;
  // Where to write the offset of the next step of each phase, and of the next entry.
  uint32_t* step_links_[kPhaseCount] = {};
  uint32_t* entry_link_ = nullptr;
  Handle first_buffer_ = 0;
  Handle last_buffer_ = 0;
  uint32_t clock_ = 0;
};

}  // namespace sprat

#endif  // SPRAT_LOAD_PROGRAM_BUILDER_H_
