// Lets Ctrl-C and its kin unwind the stack while there is something to clean up.
#ifndef TOOLKIT_SYSTEM_INTERRUPT_H_
#define TOOLKIT_SYSTEM_INTERRUPT_H_

namespace sprat {

// Installs the signal handlers. For programs; a library host such as Python keeps its own.
void HandleInterrupts();

// While one exists, an interrupt is noted instead of ending the program.
class InterruptDeferral {
 public:
  InterruptDeferral();
  ~InterruptDeferral();
  InterruptDeferral(const InterruptDeferral&) = delete;
  InterruptDeferral& operator=(const InterruptDeferral&) = delete;
};

void ThrowIfInterrupted();

// Ends the program by the signal that was noted, if any, as shells expect.
void ExitIfInterrupted();

}  // namespace sprat

#endif  // TOOLKIT_SYSTEM_INTERRUPT_H_
