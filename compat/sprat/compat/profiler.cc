#include "sprat/compat/profiler.h"

#include <string.h>

namespace tflite {

uint32_t MicroProfiler::TicksOf(const char* tag) const {
  uint32_t total = 0;
  for (uint32_t i = 0; i < count_; ++i) {
    if (tag == nullptr || strcmp(events_[i].tag, tag) == 0) total += events_[i].ticks();
  }
  return total;
}

void MicroProfiler::LogCaveats() const {
  if (ticks_per_second() == 0) {
    MicroPrintf("there is no timer: define tflite::GetCurrentTimeTicks and ticks_per_second");
  }
  if (dropped_ != 0) {
    MicroPrintf("%lu events did not fit: call ClearEvents more often",
                static_cast<unsigned long>(dropped_));
  }
}

void MicroProfiler::Log() const {
  LogCaveats();
  for (uint32_t i = 0; i < count_; ++i) {
    const unsigned long ticks = events_[i].ticks();
    MicroPrintf("%s: %lu ticks, %lu ms", events_[i].tag, ticks,
                static_cast<unsigned long>(TicksToMs(static_cast<int32_t>(ticks))));
  }
}

void MicroProfiler::LogCsv() const {
  LogCaveats();
  MicroPrintf("event,tag,ticks");
  for (uint32_t i = 0; i < count_; ++i) {
    MicroPrintf("%d,%s,%lu", static_cast<int>(i), events_[i].tag, events_[i].ticks());
  }
}

void MicroProfiler::LogTicksPerTagCsv() const {
  LogCaveats();
  MicroPrintf("tag,ticks");
  for (uint32_t i = 0; i < count_; ++i) {
    const char* tag = events_[i].tag;
    uint32_t first = 0;
    while (strcmp(events_[first].tag, tag) != 0) ++first;
    if (first == i) MicroPrintf("%s,%lu", tag, static_cast<unsigned long>(TicksOf(tag)));
  }
  MicroPrintf("total,%lu", static_cast<unsigned long>(GetTotalTicks()));
}

}  // namespace tflite
