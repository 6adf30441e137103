// Thumb twin of SumQuads in depthwise.cc. It loads four inputs and four weights as two words. A
// tap takes 27 cycles (6.75 a MAC) if the input's zero point is -128, and 30 otherwise.
//
//   r0, r1   the ends of a run's inputs and weights     r8 to r11   the sums
//   r2       the index, which rises to 0                r12         the step
//   r3, r4   four inputs; four weights                  lr          the runs that are left
//   r5, r6   an input; a weight
//   r7       the zero point, or 0x80808080 if that is -128
#include "sprat/kernels/assembly.h"
#include "sprat/kernels/scalar/thumb.h"

#if SPRAT_THUMB

.equ INPUT, 0    // The ends of the first run, for the current quad.
.equ WEIGHTS, 4
.equ BIAS, 8
.equ SUMS, 12
.equ SUMS_END, 16
.equ FIRST_INDEX, 20
.equ RUNS, 24
.equ INPUT_RUN_STEP, 28
.equ WEIGHT_RUN_STEP, 32
.equ FRAME_WORDS, 9

// Takes the lowest and the highest byte of both words.
.macro OUTER_BYTES lowest_sum, highest_sum, flipped
  .if \flipped
    uxtb r5, r3
  .else
    sxtb r5, r3
    subs r5, r7
  .endif
  sxtb r6, r4
  muls r5, r6
  add \lowest_sum, r5
  .if \flipped
    lsrs r5, r3, #24
  .else
    asrs r5, r3, #24
    subs r5, r7
  .endif
  asrs r6, r4, #24
  muls r5, r6
  add \highest_sum, r5
.endm

.macro QUADS flipped
1:
  mov r2, sp
  ldm r2, {r0, r1, r2}
  ldm r2!, {r3-r6}
  str r2, [sp, #BIAS]
  mov r8, r3
  mov r9, r4
  mov r10, r5
  mov r11, r6
  adds r3, r0, #4
  adds r4, r1, #4
  mov r2, sp
  stm r2!, {r3, r4}
  ldr r2, [sp, #RUNS]
  mov lr, r2
2:
  ldr r2, [sp, #FIRST_INDEX]
3:
  ldr r3, [r0, r2]
  ldr r4, [r1, r2]
  .if \flipped
    eors r3, r7
  .endif
  OUTER_BYTES r8, r11, \flipped
  rev16 r3, r3
  rev16 r4, r4
  OUTER_BYTES r9, r10, \flipped
  mov r5, r12
  adds r2, r5
  bne 3b
  mov r2, lr
  subs r2, #1
  beq 4f
  mov lr, r2
  ldr r3, [sp, #INPUT_RUN_STEP]
  ldr r4, [sp, #WEIGHT_RUN_STEP]
  adds r0, r3
  adds r1, r4
  b 2b
4:
  mov r3, r8
  mov r4, r9
  mov r5, r10
  mov r6, r11
  ldr r2, [sp, #SUMS]
  stm r2!, {r3-r6}
  str r2, [sp, #SUMS]
  ldr r3, [sp, #SUMS_END]
  cmp r2, r3
  bne 1b
.endm

FUNCTION SpratScalarSumQuads
  ENTER FRAME_WORDS
  lsls r3, #2
  adds r3, r2
  ldm r0!, {r4-r7}
  mov r12, r7
  muls r6, r7
  adds r4, r6
  adds r5, r6
  negs r6, r6
  mov r7, sp
  stm r7!, {r4, r5}
  stm r7!, {r1-r3, r6}
  ldm r0!, {r1-r4}
  stm r7!, {r1-r3}
  movs r7, r4
  adds r4, #128
  beq .Lflipped
  QUADS 0
  b .Ldone
.Lflipped:
  ldr r7, .Lsign_bits
  QUADS 1
.Ldone:
  LEAVE FRAME_WORDS
  .balign 4
.Lsign_bits:
  .word 0x80808080
END_FUNCTION SpratScalarSumQuads

#endif  // SPRAT_THUMB
