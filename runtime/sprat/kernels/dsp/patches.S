#include "sprat/kernels/dsp/isa.h"

#if SPRAT_HAS_DSP

// Widens the quads in `first` and `second`.
.macro WIDEN_QUADS first, second
  sxtab16 r12, r7, \second
  str r12, [r2, #4]
  sxtab16 r12, r7, \first, ror #8
  str r12, [r2, #8]
  sxtab16 r12, r7, \second, ror #8
  str r12, [r2, #12]
  sxtab16 r12, r7, \first
  str r12, [r2], #16
.endm

// 1.5 cycles for each byte.
//   r0, r1  sources    r3  quads in a run   r5  source gap   r7  offset         r12  a result
//   r2      target     r4  runs left        r6  target gap   r8-r11  quads      lr   turns left
FUNCTION sprat_dsp_widen
  push {r4-r11, lr}
  ldm r3, {r3-r7}
  sub r5, r5, r3, lsl #2
1:
  lsrs lr, r3, #1
  bcc 2f
  ldr r8, [r0], #4
  ldr r9, [r1], #4
  WIDEN_QUADS r8, r9
  beq 3f
2:
  ldr r10, [r0, #4]
  ldr r11, [r1, #4]
  ldr r8, [r0], #8
  ldr r9, [r1], #8
  WIDEN_QUADS r8, r9
  WIDEN_QUADS r10, r11
  subs lr, lr, #1
  bne 2b
3:
  add r0, r0, r5
  add r1, r1, r5
  add r2, r2, r6
  subs r4, r4, #1
  bne 1b
  pop {r4-r11, pc}
END_FUNCTION sprat_dsp_widen

#endif  // SPRAT_HAS_DSP
