// What a board supplies: a log, a timer and its start-up. Each has a weak default, so an
// application's own debug_log.cc, micro_time.cc or system_setup.cc takes over.
#ifndef SPRAT_COMPAT_PLATFORM_H_
#define SPRAT_COMPAT_PLATFORM_H_

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

extern "C" {
// By default it writes to stderr under an operating system, and elsewhere to the callback below.
void DebugLog(const char* format, va_list args);
int DebugVsnprintf(char* buffer, size_t size, const char* format, va_list args);

using DebugLogCallback = void (*)(const char* text);
// Takes the default DebugLog's text, cut to 255 characters. Null undoes it.
void RegisterDebugLogCallback(DebugLogCallback callback);
}

// Ends the line.
void MicroPrintf(const char* format, ...);
void VMicroPrintf(const char* format, va_list args);
int MicroSnprintf(char* buffer, size_t size, const char* format, ...);
int MicroVsnprintf(char* buffer, size_t size, const char* format, va_list args);

namespace tflite {

void InitializeTarget();

// Both are 0 on a board that does not define them.
uint32_t ticks_per_second();
uint32_t GetCurrentTimeTicks();
uint32_t TicksToMs(int32_t ticks);

template <typename... Args>
void Unused(Args&&... /*args*/) {}

class ErrorReporter {
 public:
  virtual int Report(const char* format, va_list args) = 0;
  int Report(const char* format, ...);

 protected:
  ~ErrorReporter() = default;
};

class MicroErrorReporter final : public ErrorReporter {
 public:
  using ErrorReporter::Report;
  int Report(const char* format, va_list args) override;
};

}  // namespace tflite

#ifdef TF_LITE_STRIP_ERROR_STRINGS
#define MicroPrintf(...) ::tflite::Unused(__VA_ARGS__)
#endif

#define TF_LITE_REPORT_ERROR(reporter, ...) \
  static_cast<::tflite::ErrorReporter*>(reporter)->Report(__VA_ARGS__)

// Keeps a virtual destructor from linking the heap.
#ifdef TF_LITE_STATIC_MEMORY
#define TF_LITE_REMOVE_VIRTUAL_DELETE \
 public:                              \
  void operator delete(void*) {}
#else
#define TF_LITE_REMOVE_VIRTUAL_DELETE
#endif

#endif  // SPRAT_COMPAT_PLATFORM_H_
