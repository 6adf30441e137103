#include "sprat/profile/layer_profiler.h"

namespace sprat {
namespace {

// "sprat-profile KIND A B C", with hexadecimal numbers because those need no 64-bit division.
void WriteLine(void (*write)(const char*), const char* kind, uint32_t a, uint32_t b, uint64_t c) {
  char line[64];
  char* end = line;
  for (const char* text = "sprat-profile "; *text != '\0';) *end++ = *text++;
  while (*kind != '\0') *end++ = *kind++;
  const uint64_t numbers[] = {a, b, c};
  for (const uint64_t number : numbers) {
    *end++ = ' ';
    int shift = 60;
    while (shift > 0 && number >> shift == 0) shift -= 4;
    for (; shift >= 0; shift -= 4) *end++ = "0123456789abcdef"[number >> shift & 15];
  }
  *end++ = '\n';
  *end = '\0';
  write(line);
}

}  // namespace

void LayerProfiler::Clear() {
  count_ = 0;
  latest_ = 0;
  overflowed_ = false;
}

void LayerProfiler::WriteLog(uint32_t invocations, void (*write)(const char* line)) const {
  WriteLine(write, "begin", kProfileLogVersion, invocations, timer_.ticks_per_second);
  uint64_t total = 0;
  for (const OperatorTime& time : times()) {
    WriteLine(write, "op", static_cast<uint32_t>(time.subgraph),
              static_cast<uint32_t>(time.op_index), time.ticks);
    total += time.ticks;
  }
  // The count and the total let the reader notice a lost or garbled line.
  WriteLine(write, "end", count_, overflowed_ ? 1 : 0, total);
}

void LayerProfiler::BeginLayer() {
  if (timer_.read != nullptr) step_start_ = timer_.read();
}

void LayerProfiler::EndLayer(int32_t subgraph, int32_t op_index) {
  const uint32_t ticks = timer_.read != nullptr ? timer_.read() - step_start_ : 0;
  if (OperatorTime* entry = EntryFor(subgraph, op_index)) entry->ticks += ticks;
}

OperatorTime* LayerProfiler::EntryFor(int32_t subgraph, int32_t op_index) {
  // Operators run in the same order each time, so the search ends at once after the first.
  for (uint32_t tried = 0; tried < count_; ++tried) {
    OperatorTime& entry = storage_[latest_];
    if (entry.subgraph == subgraph && entry.op_index == op_index) return &entry;
    if (++latest_ == count_) latest_ = 0;
  }
  if (count_ == storage_.size()) {
    overflowed_ = true;
    return nullptr;
  }
  latest_ = count_++;
  storage_[latest_] = {subgraph, op_index, 0};
  return &storage_[latest_];
}

}  // namespace sprat
