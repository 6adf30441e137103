#include "sprat/load/program_builder.h"

#include "sprat/base/config.h"
#include "sprat/base/limits.h"
#include "sprat/memory/planner.h"

namespace sprat {
namespace {

Status ArenaLimitFailure() {
  return Failure(Code::kOverLimit,
                 SPRAT_TEXT("the model needs more than the limit of {} bytes of arena"),
                 kMaxArenaBytes);
}

}  // namespace

SPRAT_COLD ProgramBuilder::ProgramBuilder(MutableBytes arena, Observer* observer)
    : workspace_(arena), observer_(observer) {
  if (workspace_.AddLasting(sizeof(ProgramHeader), 4) == nullptr) return;
  entry_link_ = &header().first_entry;
  step_links_[static_cast<int>(Phase::kReset)] = &header().first_reset_step;
  step_links_[static_cast<int>(Phase::kRelease)] = &header().first_release_step;
}

SPRAT_COLD EntryRecord* ProgramBuilder::BeginEntry(uint32_t subgraph, uint32_t input_count,
                                                   uint32_t output_count) {
  const uint32_t ports_bytes = (input_count + output_count) * sizeof(PortRecord);
  auto* entry =
      static_cast<EntryRecord*>(workspace_.AddLasting(sizeof(EntryRecord) + ports_bytes, 4));
  if (entry == nullptr) return nullptr;
  *entry = {0, subgraph, 0, input_count, output_count};
  if (header().first_entry != 0) ++clock_;
  *entry_link_ = workspace_.OffsetOf(entry);
  entry_link_ = &entry->next;
  step_links_[static_cast<int>(Phase::kInvoke)] = &entry->first_step;
  return entry;
}

SPRAT_COLD bool ProgramBuilder::HasEntry(uint32_t subgraph) const {
  for (uint32_t at = header().first_entry; at != 0;) {
    const auto& entry = workspace_.Lasting<EntryRecord>(at);
    if (entry.subgraph == subgraph) return true;
    at = entry.next;
  }
  return false;
}

SPRAT_COLD void* ProgramBuilder::AddStep(Kernel kernel, uint32_t params_bytes, Phase phase,
                                         StepInfo place) {
  auto* step = static_cast<StepRecord*>(
      workspace_.AddLasting(uint64_t{sizeof(StepRecord)} + params_bytes, 4));
  if (step == nullptr) return nullptr;
  step->kernel.set(kernel.run);
  step->subgraph = static_cast<uint16_t>(place.subgraph);
  step->op_index = static_cast<uint16_t>(place.op_index);
  place.id = workspace_.OffsetOf(step);
  place.params = step + 1;
  uint32_t*& link = step_links_[static_cast<int>(phase)];
  *link = place.id;
  link = &step->next;
  if (phase == Phase::kInvoke) ++clock_;
  if (observer_ != nullptr) observer_->OnStepAdded(place, kernel, phase, params_bytes, clock_);
  return step + 1;
}

SPRAT_COLD void* ProgramBuilder::AddTable(uint64_t bytes, Ref* address) {
  void* table = workspace_.AddLasting(bytes, kBufferAlignment);
  if (table != nullptr) *address = Ref::At(kPersistentRegion, workspace_.OffsetOf(table));
  return table;
}

SPRAT_COLD Handle ProgramBuilder::AddBuffer(uint64_t bytes, BufferKind kind) {
  const Handle handle = workspace_.AddTemporary(sizeof(Buffer));
  if (handle == 0) return 0;
  Buffer& added = buffer(handle);
  // A size past the limit stays past it, and planning refuses it.
  const auto bounded = static_cast<uint32_t>(Min<uint64_t>(bytes, kMaxArenaBytes + 1));
  added.bytes = RoundUp(bounded, kBufferAlignment);
  added.first = added.last = clock_;
  added.lead = kNoOverlap;
  added.kind = kind;
  (last_buffer_ != 0 ? buffer(last_buffer_).next : first_buffer_) = handle;
  last_buffer_ = handle;
  return handle;
}

SPRAT_COLD void ProgramBuilder::Bind(Handle handle, uint32_t offset, Ref* slot, int32_t lead) {
  const Handle use = workspace_.AddTemporary(sizeof(UseRecord));
  if (use == 0) return;
  Buffer& used = buffer(handle);
  workspace_.Temporary<UseRecord>(use) = {workspace_.OffsetOf(slot), used.uses};
  used.uses = use;
  slot->bits = offset;

  if (lead != kNoOverlap) {
    // Measured from the buffer's start, and never so low that the output could pass its end.
    const auto size = static_cast<int32_t>(used.bytes);
    const int32_t from_start =
        Clamp<int32_t>(lead, 0, kMaxTensorBytes) - static_cast<int32_t>(offset);
    lead = Max<int32_t>((from_start + 7) & ~7, -size);
  }
  used.lead = used.last == clock_ ? Max(used.lead, lead) : lead;
  used.last = clock_;
}

SPRAT_COLD void ProgramBuilder::KeepLive(Handle handle) {
  buffer(handle).last = clock_;
  buffer(handle).lead = kNoOverlap;
}

SPRAT_COLD void ProgramBuilder::Merge(Handle from, Handle into) {
  Buffer& source = buffer(from);
  while (source.uses != 0) {
    const Handle use = source.uses;
    source.uses = workspace_.Temporary<UseRecord>(use).next;
    workspace_.Temporary<UseRecord>(use).next = buffer(into).uses;
    buffer(into).uses = use;
  }
  source.stage = Buffer::Stage::kMerged;
  KeepLive(into);
}

SPRAT_COLD Handle ProgramBuilder::FirstBufferSince(const Mark& since) const {
  return since.last_buffer != 0 ? buffer(since.last_buffer).next : first_buffer_;
}

SPRAT_COLD uint32_t ProgramBuilder::BytesSince(const Mark& since) const {
  uint32_t total = 0;
  for (Handle h = FirstBufferSince(since); h != 0; h = buffer(h).next) {
    total = Min(total + buffer(h).bytes, kMaxArenaBytes);
  }
  return total;
}

SPRAT_COLD void ProgramBuilder::ResolveUses(const Buffer& placed, Observer* observer) const {
  for (Handle h = placed.uses; h != 0;) {
    const auto& use = workspace_.Temporary<UseRecord>(h);
    Ref& slot = workspace_.Lasting<Ref>(use.slot);
    slot.bits += placed.address.bits;
    if (observer != nullptr) observer->OnBufferSlot(&slot);
    h = use.next;
  }
}

SPRAT_COLD Code ProgramBuilder::Fold(const Mark& since, Bytes model) {
  for (Handle h = FirstBufferSince(since); h != 0; h = buffer(h).next) {
    Buffer& folded = buffer(h);
    if (AddTable(folded.bytes, &folded.address) == nullptr) return Code::kArenaTooSmall;
    folded.stage = Buffer::Stage::kFolded;
    ResolveUses(folded, nullptr);
  }
  const Memory memory = {{const_cast<uint8_t*>(model.data()), workspace_.base()}};
  for (uint32_t at = *since.step_link; at != 0;) {
    const auto& step = workspace_.Lasting<StepRecord>(at);
    const Code code = step.kernel.get()(Step(&step + 1, memory));
    if (code != Code::kOk) return code;
    at = step.next;
  }
  DropSteps(since);
  return Code::kOk;
}

SPRAT_COLD void ProgramBuilder::DropSteps(const Mark& since) {
  if (observer_ != nullptr && *since.step_link != 0) observer_->OnStepsDropped(*since.step_link);
  *since.step_link = 0;
  step_links_[static_cast<int>(Phase::kInvoke)] = since.step_link;
}

SPRAT_COLD uint64_t ProgramBuilder::PlaceState(uint32_t start) {
  uint64_t end = start;
  for (Handle h = first_buffer_; h != 0; h = buffer(h).next) {
    Buffer& state = buffer(h);
    if (state.kind != BufferKind::kState) continue;
    state.stage = Buffer::Stage::kPlaced;
    state.address = Ref::At(kPersistentRegion, static_cast<uint32_t>(end));
    end += state.bytes;
  }
  return end;
}

SPRAT_COLD void ProgramBuilder::FillRegion(uint32_t index, MutableBytes region, bool decoded_only,
                                           Memory* memory) {
  if (region.empty()) return;
  const auto capacity = static_cast<uint32_t>(Min<size_t>(region.size(), kMaxArenaBytes));
  const RegionRequest request = {kScratchRegion + 1 + index, capacity, decoded_only};
  header().memory_use.region_bytes[index] = PlaceBuffers(workspace_, first_buffer_, request);
  memory->base[request.region] = region.data();
}

SPRAT_COLD Status ProgramBuilder::Finish(const LoadOptions& options, Memory* memory) {
  MemoryUse& use = header().memory_use;
  use.load_bytes = workspace_.peak_bytes();
  use.program_bytes = RoundUp(workspace_.lasting_bytes(), kBufferAlignment);
  const uint64_t state_end = PlaceState(use.program_bytes);
  if (state_end > kMaxArenaBytes) return ArenaLimitFailure();
  const uint32_t scratch_start = RoundUp(static_cast<uint32_t>(state_end), kArenaAlignment);
  use.state_bytes = scratch_start - use.program_bytes;

  const auto regions = static_cast<uint32_t>(options.scratch_regions.size());
  FillRegion(regions, options.decode_region, true, memory);
  for (uint32_t i = 0; i < regions; ++i) FillRegion(i, options.scratch_regions[i], false, memory);
  use.activation_bytes = PlaceBuffers(workspace_, first_buffer_,
                                      {kScratchRegion, kMaxArenaBytes - scratch_start, false});
  use.arena_bytes = Max(use.load_bytes, scratch_start + use.activation_bytes);

  for (Handle h = first_buffer_; h != 0; h = buffer(h).next) {
    const Buffer& placed = buffer(h);
    if (placed.stage == Buffer::Stage::kWaiting) return ArenaLimitFailure();
    if (placed.pinned()) {
      return Failure(
          Code::kInvalidModel,
          SPRAT_TEXT(
              "the offline memory plan puts a tensor at offset {} while another is live there"),
          placed.position);
    }
    if (placed.stage != Buffer::Stage::kPlaced) continue;
    if (observer_ != nullptr) {
      observer_->OnBufferPlaced(
          {h, placed.kind, placed.address, placed.bytes, placed.first, placed.last});
    }
    ResolveUses(placed, observer_);
  }
  if (use.arena_bytes > workspace_.size()) {
    return Failure(Code::kArenaTooSmall,
                   SPRAT_TEXT("the arena is too small: the model needs {} bytes"),
                   static_cast<int32_t>(use.arena_bytes));
  }
  memory->base[kScratchRegion] = workspace_.base() + scratch_start;
  return {};
}

SPRAT_COLD Status ProgramBuilder::ArenaFailure() const {
  if (workspace_.peak_bytes() > kMaxArenaBytes) return ArenaLimitFailure();
  return Failure(Code::kArenaTooSmall,
                 SPRAT_TEXT("the arena is too small: the model needs at least {} bytes, and "
                            "`sprat inspect` gives the exact size"),
                 static_cast<int32_t>(workspace_.peak_bytes()));
}

}  // namespace sprat
