// Picks the assembly for Cortex-M cores; other processors take the C++ twins, or riscv.h. It is
// laid out for the 16-bit Thumb instructions, and its comments count the Cortex-M0+'s cycles. Where
// Thumb-2 has one instruction for two, a macro uses it.
#ifndef SPRAT_BACKENDS_SCALAR_KERNELS_THUMB_H_
#define SPRAT_BACKENDS_SCALAR_KERNELS_THUMB_H_

#if defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'
#define SPRAT_THUMB 1
#else
#define SPRAT_THUMB 0
#endif

// A core that has nothing else, and so no long multiply.
#if SPRAT_THUMB && !defined(__thumb2__)
#define SPRAT_ARMV6M 1
#else
#define SPRAT_ARMV6M 0
#endif

#if defined(__ASSEMBLER__) && SPRAT_THUMB
// clang-format off

// Saves every register that a callee must keep, and opens a frame. With an odd number of `words`,
// the stack stays aligned to 8. Keeps r0 to r3.
.macro ENTER words
  push {r4-r7, lr}
  mov r4, r8
  mov r5, r9
  mov r6, r10
  mov r7, r11
  push {r4-r7}
  sub sp, #4 * \words
.endm

.macro LEAVE words
  add sp, #4 * \words
  pop {r4-r7}
  mov r8, r4
  mov r9, r5
  mov r10, r6
  mov r11, r7
  pop {r4-r7, pc}
.endm

// clang-format on
#endif

#endif  // SPRAT_BACKENDS_SCALAR_KERNELS_THUMB_H_
