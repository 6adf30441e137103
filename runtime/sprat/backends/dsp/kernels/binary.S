#include "sprat/backends/dsp/kernels/isa.h"

#if SPRAT_HAS_DSP

// Of QuadRows.
FIELDS 20, ROW_BYTES, LAST, A_SKIP, B_SKIP

// 20 cycles for each element.
//   r0, r1  the quads    r2  output    r3, r4  temporaries    r5-r12, lr  the rule, in its order
FIELDS 0, A, B, END, B_STRIDE, A_STRIDE, ROWS
FUNCTION sprat_dsp_exact_sum
  push {r0, r4-r11, lr}
  ldm r0, {r3-r8}
  mov r2, r5
  add r5, r5, r8
  push {r3-r7}
  ldm r1, {r5-r12, lr}
1:
  ldr r3, [sp, #A]
  ldr r4, [sp, #B]
  ldr r0, [sp, #A_STRIDE]
  ldr r1, [sp, #B_STRIDE]
  add r0, r0, r3
  add r1, r1, r4
  str r0, [sp, #A]
  str r1, [sp, #B]
  ldr r0, [r3]
  ldr r1, [r4]
  .irp bit, 0, 8, 16, 24
    sxtb r3, r0, ror #\bit
    sxtb r4, r1, ror #\bit
    mla r3, r3, r5, r6
    mla r4, r4, r8, r9
    smmlar r4, r4, r10, r4
    add r4, r4, r4, asr #31
    asrs r4, r4, r11
    adc r4, r4, #0
    mla r3, r4, r7, r3
    REQUANTIZE_EXACT r3, r12, lr
    strb r3, [r2], #1
  .endr
  ldr r3, [sp, #END]
  cmp r2, r3
  bne 1b
  ldr r4, [sp, #ROWS]
  ldrd r0, r1, [r4, #ROW_BYTES]
  add r0, r0, r2
  cmp r2, r1
  str r0, [sp, #END]
  ldrd r3, r4, [r4, #A_SKIP]
  ldrd r0, r1, [sp, #A]
  add r0, r0, r3
  add r1, r1, r4
  strd r0, r1, [sp, #A]
  bne 1b
  add sp, sp, #ROWS + 4
  pop {r4-r11, pc}
END_FUNCTION sprat_dsp_exact_sum

// The other two routines keep a row in registers. Their first input always moves.
//   r0, r1  inputs    r2, r3  output and the row's end    r5  the second input's stride
//   r6-r9  the rule    r10, r11  the quads    r4, r12, lr  temporaries
.macro FOR_EACH_QUAD body
  ldr r12, [r0, #ROW_BYTES]
  ldm r0, {r0-r2, r5}
1:
  add r3, r2, r12
  tst r12, #4
  bne 3f
2:
  \body
3:
  \body
  cmp r2, r3
  bne 2b
  ldr r3, [sp]
  ldr lr, [r3, #LAST]
  cmp r2, lr
  it eq
  popeq {r3-r11, pc}
  ldr r10, [r3, #A_SKIP]
  ldr r11, [r3, #B_SKIP]
  ldr r12, [r3, #ROW_BYTES]
  add r0, r0, r10
  add r1, r1, r11
  b 1b
.endm

.macro LOAD_QUADS
  ldr r11, [r1]
  ldr r10, [r0], #4
  add r1, r1, r5
.endm

// Each half of `a` and `b` is 256 times an element. Leaves the lower result in r12.
.macro LINEAR_PAIR a, b, upper_place
  smlawt r12, r6, \a, r8
  smlawt r12, r7, \b, r12
  ssat r12, #8, r12, asr #21
  strb r12, [r2, #\upper_place]
  smlawb r12, r6, \a, r8
  smlawb r12, r7, \b, r12
  ssat r12, #8, r12, asr #21
.endm

.macro LINEAR_QUAD
  LOAD_QUADS
  and r4, r9, r10
  and lr, r9, r11
  LINEAR_PAIR r4, lr, 3
  strb r12, [r2, #1]
  and r10, r9, r10, lsl #8
  and r11, r9, r11, lsl #8
  LINEAR_PAIR r10, r11, 2
  strb r12, [r2], #4
.endm

// 6.5 cycles for each element.
FUNCTION sprat_dsp_linear_sum
  push {r0, r4-r11, lr}
  ldm r1, {r6-r8}
  mov r9, #0xFF00FF00
  FOR_EACH_QUAD LINEAR_QUAD
END_FUNCTION sprat_dsp_linear_sum

.macro STORE_PRODUCT place:vararg
  REQUANTIZE_EXACT r4, r8, r9
  strb r4, \place
.endm

.macro PRODUCT_QUAD
  LOAD_QUADS
  sxtab16 r12, r6, r10, ror #8
  sxtab16 lr, r7, r11, ror #8
  smultt r4, r12, lr
  STORE_PRODUCT [r2, #3]
  smulbb r4, r12, lr
  STORE_PRODUCT [r2, #1]
  sxtab16 r12, r6, r10
  sxtab16 lr, r7, r11
  smultt r4, r12, lr
  STORE_PRODUCT [r2, #2]
  smulbb r4, r12, lr
  STORE_PRODUCT [r2], #4
.endm

// 9.5 cycles for each element.
FUNCTION sprat_dsp_product
  push {r0, r4-r11, lr}
  ldm r1, {r6-r9}
  FOR_EACH_QUAD PRODUCT_QUAD
END_FUNCTION sprat_dsp_product

#endif  // SPRAT_HAS_DSP
