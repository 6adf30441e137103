// Times named events with the board's GetCurrentTimeTicks. An interpreter makes one for each
// operator that has work to do.
#ifndef SPRAT_COMPAT_PROFILER_H_
#define SPRAT_COMPAT_PROFILER_H_

#include "sprat/compat/platform.h"

namespace tflite {

class MicroProfilerInterface {
 public:
  virtual ~MicroProfilerInterface() = default;
  // `tag` is not copied.
  virtual uint32_t BeginEvent(const char* tag) = 0;
  virtual void EndEvent(uint32_t event) = 0;

  TF_LITE_REMOVE_VIRTUAL_DELETE
};

// Its virtual functions are inline, so that the application's flags decide about RTTI and delete.
class MicroProfiler : public MicroProfilerInterface {
 public:
  uint32_t BeginEvent(const char* tag) override {
    if (count_ == kCapacity) {
      ++dropped_;
      return kCapacity;
    }
    const uint32_t now = GetCurrentTimeTicks();
    events_[count_] = {tag != nullptr ? tag : "", now, now};
    return count_++;
  }
  void EndEvent(uint32_t event) override {
    if (event < count_) events_[event].end = GetCurrentTimeTicks();
  }

  void ClearEvents() { count_ = dropped_ = 0; }
  uint32_t GetTotalTicks() const { return TicksOf(nullptr); }
  void Log() const;
  void LogCsv() const;
  void LogTicksPerTagCsv() const;

 private:
  static constexpr uint32_t kCapacity = 1024;

  struct Event {
    unsigned long ticks() const { return end - start; }

    const char* tag;
    uint32_t start;
    uint32_t end;
  };

  // Of all events if `tag` is null.
  uint32_t TicksOf(const char* tag) const;
  void LogCaveats() const;

  Event events_[kCapacity];
  uint32_t count_ = 0;
  uint32_t dropped_ = 0;
};

class ScopedMicroProfiler {
 public:
  ScopedMicroProfiler(const char* tag, MicroProfilerInterface* profiler)
      : profiler_(profiler), event_(profiler != nullptr ? profiler->BeginEvent(tag) : 0) {}
  ~ScopedMicroProfiler() {
    if (profiler_ != nullptr) profiler_->EndEvent(event_);
  }
  ScopedMicroProfiler(const ScopedMicroProfiler&) = delete;
  ScopedMicroProfiler& operator=(const ScopedMicroProfiler&) = delete;

 private:
  MicroProfilerInterface* profiler_;
  uint32_t event_;
};

}  // namespace tflite

#endif  // SPRAT_COMPAT_PROFILER_H_
