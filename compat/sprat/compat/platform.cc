#include "sprat/compat/platform.h"

#include <stdio.h>

#if defined(__unix__) || defined(__APPLE__) || defined(ESP_PLATFORM)
#define SPRAT_COMPAT_HOSTED 1
#include <time.h>
#else
#define SPRAT_COMPAT_HOSTED 0
#endif

#undef MicroPrintf

namespace {

// The API has no object to keep these in. The log reaches vsnprintf through a pointer, so that
// firmware without a callback links no stdio.
DebugLogCallback log_callback = nullptr;
int (*log_formatter)(char*, size_t, const char*, va_list) = nullptr;

void Log(const char* format, ...) {
  va_list args;
  va_start(args, format);
  DebugLog(format, args);
  va_end(args);
}

}  // namespace

[[gnu::weak]] void RegisterDebugLogCallback(DebugLogCallback callback) {
  log_callback = callback;
  log_formatter = &DebugVsnprintf;
}

[[gnu::weak]] void DebugLog(const char* format, va_list args) {
  if (log_callback != nullptr) {
    char text[256];
    log_formatter(text, sizeof(text), format, args);
    log_callback(text);
    return;
  }
#if SPRAT_COMPAT_HOSTED
  vfprintf(stderr, format, args);
#endif
}

[[gnu::weak]] int DebugVsnprintf(char* buffer, size_t size, const char* format, va_list args) {
  return vsnprintf(buffer, size, format, args);
}

void VMicroPrintf(const char* format, va_list args) {
  DebugLog(format, args);
  Log("\r\n");
}

void MicroPrintf(const char* format, ...) {
  va_list args;
  va_start(args, format);
  VMicroPrintf(format, args);
  va_end(args);
}

int MicroVsnprintf(char* buffer, size_t size, const char* format, va_list args) {
  return DebugVsnprintf(buffer, size, format, args);
}

int MicroSnprintf(char* buffer, size_t size, const char* format, ...) {
  va_list args;
  va_start(args, format);
  const int length = DebugVsnprintf(buffer, size, format, args);
  va_end(args);
  return length;
}

namespace tflite {

// The runtime itself needs no set-up.
[[gnu::weak]] void InitializeTarget() {}

#if SPRAT_COMPAT_HOSTED
[[gnu::weak]] uint32_t ticks_per_second() { return CLOCKS_PER_SEC; }
[[gnu::weak]] uint32_t GetCurrentTimeTicks() { return static_cast<uint32_t>(clock()); }
#else
[[gnu::weak]] uint32_t ticks_per_second() { return 0; }
[[gnu::weak]] uint32_t GetCurrentTimeTicks() { return 0; }
#endif

uint32_t TicksToMs(int32_t ticks) {
  const uint32_t rate = ticks_per_second();
  if (rate == 0) return 0;
  return static_cast<uint32_t>(uint64_t{static_cast<uint32_t>(ticks)} * 1000 / rate);
}

int ErrorReporter::Report(const char* format, ...) {
  va_list args;
  va_start(args, format);
  const int result = Report(format, args);
  va_end(args);
  return result;
}

int MicroErrorReporter::Report(const char* format, va_list args) {
  VMicroPrintf(format, args);
  return 0;
}

}  // namespace tflite
