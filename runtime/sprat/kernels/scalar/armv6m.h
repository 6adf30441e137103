// Picks the assembly for cores that have only the 16-bit Thumb instructions, such as the
// Cortex-M0+. Every other processor takes the C++ twins.
#ifndef SPRAT_KERNELS_SCALAR_ARMV6M_H_
#define SPRAT_KERNELS_SCALAR_ARMV6M_H_

#if defined(__thumb__) && !defined(__thumb2__) && __ARM_ARCH >= 6
#define SPRAT_ARMV6M 1
#else
#define SPRAT_ARMV6M 0
#endif

#if defined(__ASSEMBLER__) && SPRAT_ARMV6M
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

#endif  // SPRAT_KERNELS_SCALAR_ARMV6M_H_
