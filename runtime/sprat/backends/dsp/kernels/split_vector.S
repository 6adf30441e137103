#include "sprat/backends/dsp/kernels/isa.h"

#if SPRAT_HAS_DSP

FIELDS 0, PAIRS, PAIRS_END, STARTS, ZERO_POINT, LAST_GROUP, ENTRY, ODD

.set UNROLL, 8
.set STEP_BYTES, 64

.macro MULTIPLY_PAIR pair, first, second
  smlad r9, \first, \pair, r9
  sxtb16 \first, \first
  smlad r8, \first, \pair, r8
  smlad r11, \second, \pair, r11
  sxtb16 \second, \second
  smlad r10, \second, \pair, r10
.endm

// REQUANTIZE_EXACT, with the shift in the low byte of r3 and the zero point in r2.
.macro FINISH_CHANNEL x, fraction
  smmlar \x, \x, \fraction, \x
  add \x, \x, \x, asr #31
  asrs \x, \x, r3
  adc \x, \x, r2
  ssat \x, #8, \x
.endm

// Four channels at a time: 1.2 cycles per MAC, and 14 for each output.
//   r0  pairs      r2, r3  two pairs    r8-r11  sums      lr  output
//   r1  weights    r4-r7   weights      r12     scales
FUNCTION sprat_dsp_split_vector
  push {r4-r11, lr}
  mov r12, r2
  mov lr, r3
  ldm r0, {r2-r6}
  subs r0, r3, r2
  lsrs r0, r0, #3
  mov r8, #0
  adc r8, r8, #0
  LOOP_ENTRY r7, r0, .Lsplit_loop, UNROLL, STEP_BYTES
  push {r2-r8}
  b .Lsplit_group

.Lsplit_loop:
  .rept UNROLL
    ldr.n r3, [r0, #4]
    ldr.n r5, [r1, #4]
    ldr.n r6, [r1, #8]
    ldr.n r7, [r1, #12]
    ldr.w r2, [r0], #8
    ldr.w r4, [r1], #16
    MULTIPLY_PAIR r2, r4, r5
    MULTIPLY_PAIR r3, r6, r7
  .endr
  CHECK_LOOP .Lsplit_loop, UNROLL, STEP_BYTES
  ldr r2, [sp, #PAIRS_END]
  cmp r0, r2
  bne .Lsplit_loop

  ldr r0, [sp, #LAST_GROUP]
  ldr r2, [sp, #ZERO_POINT]
  ldr r3, [r12, #16]
  ldr r5, [r12, #4]
  ldr r6, [r12, #8]
  ldr r7, [r12, #12]
  ldr r4, [r12], #20
  sub r9, r9, r8
  sub r11, r11, r10
  asr r9, r9, #8
  asr r11, r11, #8
  FINISH_CHANNEL r8, r4
  lsrs r3, r3, #8
  FINISH_CHANNEL r9, r5
  lsrs r3, r3, #8
  FINISH_CHANNEL r10, r6
  lsrs r3, r3, #8
  FINISH_CHANNEL r11, r7
  strb r9, [lr, #1]
  strb r10, [lr, #2]
  strb r11, [lr, #3]
  strb r8, [lr], #4
  cmp lr, r0
  bhi 2f
.Lsplit_group:
  ldr r3, [sp, #STARTS]
  ldr r0, [sp, #PAIRS]
  ldr r6, [sp, #ENTRY]
  ldr r7, [sp, #ODD]
  ldr r9, [r3, #4]
  ldr r10, [r3, #8]
  ldr r11, [r3, #12]
  ldr r8, [r3], #16
  str r3, [sp, #STARTS]
  cbnz r7, 1f
  bx r6
1:                                // One pair goes first, alone.
  ldr r2, [r0], #4
  ldr r5, [r1, #4]
  ldr r4, [r1], #8
  MULTIPLY_PAIR r2, r4, r5
  bx r6
2:
  sub r2, lr, r0
  mov lr, r0
  cmp r2, #4
  bne .Lsplit_group               // Some channels are left: the last group overlaps.
  add sp, sp, #ODD + 4
  pop {r4-r11, pc}
END_FUNCTION sprat_dsp_split_vector

#endif  // SPRAT_HAS_DSP
