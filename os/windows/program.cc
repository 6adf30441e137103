#include "os/program.h"

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

namespace sprat::os {

Family ThisFamily() { return Family::kWindows; }

int64_t ProcessId() { return GetCurrentProcessId(); }

void PrepareStreams() {
  for (std::FILE* stream : {stdin, stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
  if (DWORD mode = 0; GetConsoleMode(console, &mode) != 0) {
    SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  }
  // The console outlives this program, and keeps its code page.
  static const UINT kCodePage = GetConsoleOutputCP();
  SetConsoleOutputCP(CP_UTF8);
  std::atexit([] {
    std::fflush(nullptr);
    SetConsoleOutputCP(kCodePage);
  });
}

bool StandardErrorIsTerminal() {
  DWORD mode = 0;
  return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) != 0;
}

std::span<const int> EndingSignals() {
  static constexpr int kSignals[] = {SIGINT, SIGTERM, SIGBREAK};
  return kSignals;
}

}  // namespace sprat::os
