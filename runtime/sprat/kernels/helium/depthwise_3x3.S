// See depthwise_3x3.h and depthwise_macros.h. 0.75 cycles per MAC with the output stage, plus 28
// for each span or pixel.
//
//   r5, r2, r7   taps of the top row       r0  blocks    r11  32768
//   r9, r3, r10  of the middle row         r1  output    r12  zero point
//   r6, r4, r8   of the bottom row
#include "sprat/kernels/helium/depthwise_macros.h"

#ifdef __ARM_FEATURE_MVE

// The frame starts with what one LDM brings for a span: blocks, output, three rows, whether the top
// and the bottom row are inside, and a copy of RowShape with the next position in `first`.
.equ OUTPUT, 4
.equ POSITION, 32
.equ LAST, 48
.equ PIXEL_STEP, 52
.equ ROW_END, 56
.equ PADDING, 60
.equ LIMITS, 64
.equ ZERO_POINT, 96
.equ FRAME, 100

.macro INPUT pointer, free
  vldrb.8 q0, [\pointer], #16
.endm
.macro WEIGHTS to
  vldrb.8 \to, [r0], #16
.endm

// Notes where the next span starts, and sets the flags for whether there is one.
.macro ADVANCE position, step
  add \position, \position, \step
  ldr \step, [sp, #LAST]
  cmp \position, \step
  str \position, [sp, #POSITION]
  add \step, r1, lr
  str \step, [sp, #OUTPUT]
.endm

.macro POINT_SIDES
  mla r7, r5, r9, r2
  mls r5, r5, r9, r2
  mla r8, r6, r9, r4
  mls r6, r6, r9, r4
  add r10, r3, r9
  sub r9, r3, r9
.endm

.macro ROW name, mode
FUNCTION \name
  SAVE_REGISTERS FRAME
  ldm r0, {r2-r6, r12}
  add r2, r2, #BIAS_BYTES
  subs r7, r4, r12
  it ne
  movne r7, #1
  subs r8, r6, r12
  it ne
  movne r8, #1
  mov r0, sp
  stm r0!, {r2-r8}
  ldm r1!, {r2-r9}
  stm r0, {r2-r9, r12}
  .if \mode == CLAMPED
  ldrd r2, r3, [r1, #STAGE_MIN]
  STORE_LIMITS r2, r3
  .endif
  ldr r12, [r1, #STAGE_ZERO_POINT]
  str r12, [sp, #ZERO_POINT]

.Lspan\@:
  ldm sp, {r0-r10, lr}
  mla r2, r5, r8, r2
  add r3, r3, r8
  mla r4, r6, r8, r4
  sub r11, r8, r9
  cmp r11, r10
  bhs .Lsingle\@
  ADVANCE r8, r7
  POINT_SIDES
.Lready\@:
  mov r11, #32768
  dlstp.8 lr, lr
1:
  FIRST_TAP INPUT, r5, WEIGHTS, r11, r0, 16
  ODD_TAP INPUT, r2, WEIGHTS, r11
  EVEN_TAP INPUT, r7, WEIGHTS, r11
  ODD_TAP INPUT, r9, WEIGHTS, r11
  EVEN_TAP INPUT, r3, WEIGHTS, r11
  ODD_TAP INPUT, r10, WEIGHTS, r11
  EVEN_TAP INPUT, r6, WEIGHTS, r11
  ODD_TAP INPUT, r4, WEIGHTS, r11
  EVEN_TAP INPUT, r8, WEIGHTS, r11
  END_AFTER_EVEN_TAP r11, r0
  .if \mode == CLAMPED
  mov r11, #1
  .endif
  NARROW_BLOCK \mode, r0, r12, r11
  .if \mode == CLAMPED
  mov r11, #32768
  .endif
  CLAMP_BLOCK \mode
  vstrb.8 q4, [r1], #16
  letp lr, 1b
  ble .Lspan\@
  RESTORE_AND_RETURN FRAME

.Lsingle\@:
  mov lr, r9
  mov r11, r8
  POINT_SIDES
  cmp r11, #0
  bne 2f
  ldr r5, [sp, #PADDING]
  mov r6, r5
  mov r9, r5
2:
  ldr r12, [sp, #ROW_END]
  cmp r11, r12
  bne 2f
  ldr r7, [sp, #PADDING]
  mov r8, r7
  mov r10, r7
2:
  ldr r12, [sp, #PIXEL_STEP]
  ADVANCE r11, r12
  ldr r12, [sp, #ZERO_POINT]
  b .Lready\@
END_FUNCTION \name
.endm

ROW SpratHeliumRow3x3Plain, PLAIN
ROW SpratHeliumRow3x3Clamped, CLAMPED

#endif  // __ARM_FEATURE_MVE
