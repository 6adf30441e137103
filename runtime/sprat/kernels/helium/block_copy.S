// See block_copy.h. A whole vector takes 4 cycles and a partial one 6.
//
//   r0, r1  to and from, at this vector of the pieces     r2  bytes left in a piece
//   r4-r6   the inner axis     r7-r9  the outer axis      r10, r11  cursors    r12  outer turns
#include "sprat/kernels/helium/macros.h"

#ifdef __ARM_FEATURE_MVE

.macro COPY_VECTOR partial
  mov r10, r0
  mov r11, r1
  mov r12, r7
1:
  dls lr, r4
2:
  .if \partial
  vpstt
  vldrbt.8 q0, [r11]
  vstrbt.8 q0, [r10]
  add r11, r11, r5
  .else
  vldrb.8 q0, [r11]
  add r11, r11, r5
  vstrb.8 q0, [r10]
  .endif
  add r10, r10, r6
  le lr, 2b
  add r11, r11, r8
  add r10, r10, r9
  subs r12, r12, #1
  bne 1b
.endm

FUNCTION SpratHeliumCopyGrid
  push {r4-r11, lr}
  ldm r3, {r4-r9}
  cmp r4, r7
  bge .Lordered
  ldm r3!, {r7-r9}
  ldm r3, {r4-r6}
.Lordered:
  mls r8, r4, r5, r8  // The outer pitches start from where the inner loop ends.
  mls r9, r4, r6, r9
  cmp r2, #16
  blt .Lpartial
.Lwhole:
  COPY_VECTOR 0
  adds r0, r0, #16
  adds r1, r1, #16
  subs r2, r2, #16
  cmp r2, #16
  bge .Lwhole
  cbz r2, .Ldone
.Lpartial:
  vctp.8 r2
  COPY_VECTOR 1
.Ldone:
  pop {r4-r11, pc}
END_FUNCTION SpratHeliumCopyGrid

FUNCTION SpratHeliumFill
  mov r3, lr
  vdup.8 q0, r1
  wlstp.8 lr, r2, 2f
1:
  vstrb.8 q0, [r0], #16
  letp lr, 1b
2:
  bx r3
END_FUNCTION SpratHeliumFill

#endif  // __ARM_FEATURE_MVE
