#include "toolkit/system/interrupt.h"

#include <atomic>
#include <csignal>

#include "compiler/error.h"
#include "os/program.h"

namespace sprat {
namespace {

std::atomic<int> deferrals = 0;
std::atomic<int> noted_signal = 0;

void EndBy(int number) {
  std::signal(number, SIG_DFL);
  std::raise(number);
}

void OnSignal(int number) {
  if (deferrals == 0) EndBy(number);
  noted_signal = number;
}

}  // namespace

void HandleInterrupts() {
  for (const int number : os::EndingSignals()) {
    // Under nohup, or in a shell's background, a signal stays ignored.
    if (std::signal(number, OnSignal) == SIG_IGN) std::signal(number, SIG_IGN);
  }
}

InterruptDeferral::InterruptDeferral() {
  ThrowIfInterrupted();
  ++deferrals;
}

InterruptDeferral::~InterruptDeferral() { --deferrals; }

void ThrowIfInterrupted() {
  if (noted_signal != 0) throw Error("interrupted");
}

void ExitIfInterrupted() {
  if (noted_signal != 0) EndBy(noted_signal);
}

}  // namespace sprat
