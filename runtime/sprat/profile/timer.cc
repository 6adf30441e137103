#include "sprat/profile/timer.h"

namespace sprat {
namespace {

#if defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M' && defined(__thumb2__)

volatile uint32_t& Register(uintptr_t address) {
  return *reinterpret_cast<volatile uint32_t*>(address);  // NOLINT(performance-no-int-to-ptr)
}

uint32_t ReadCycles() { return Register(0xE0001004); }  // DWT_CYCCNT.

void EnableCycles() {
  Register(0xE000EDFC) |= 1U << 24;   // DEMCR.TRCENA powers the DWT.
  Register(0xE0001FB0) = 0xC5ACCE55;  // DWT_LAR: a Cortex-M7's starts locked.
  Register(0xE0001000) |= 1U;         // DWT_CTRL.CYCCNTENA.
}

#elif defined(__riscv) && !defined(__linux__)

uint32_t ReadCycles() {
  uint32_t cycles;
  // csrr of mcycle, spelt so that it assembles whether or not -march names Zicsr.
  __asm__ volatile(".insn i 0x73, 2, %0, x0, 0xB00 - 0x1000" : "=r"(cycles));
  return cycles;
}

void EnableCycles() {}

#else

uint32_t ReadCycles() { return 0; }
void EnableCycles() {}

#endif

}  // namespace

Timer StartCycleCounter() {
  EnableCycles();
  const uint32_t first = ReadCycles();
  for (int attempt = 0; attempt < 100; ++attempt) {
    if (ReadCycles() != first) return {ReadCycles};
  }
  return {};
}

}  // namespace sprat
