#include "os/program.h"

#include <unistd.h>

#include <csignal>

namespace sprat::os {

Family ThisFamily() {
#ifdef __APPLE__
  return Family::kMacOs;
#else
  return Family::kLinux;
#endif
}

int64_t ProcessId() { return getpid(); }

void PrepareStreams() { std::signal(SIGXFSZ, SIG_IGN); }

bool StandardErrorIsTerminal() { return isatty(STDERR_FILENO) != 0; }

std::span<const int> EndingSignals() {
  static constexpr int kSignals[] = {SIGINT, SIGTERM, SIGHUP};
  return kSignals;
}

}  // namespace sprat::os
