#include "sprat/backends/scalar/kernels/riscv.h"

#if SPRAT_RISCV

// Of TripleTile.
.set INPUTS, 0
.set STRETCHES, 4
.set LAST_STRETCH, 8
.set WEIGHT_BYTES, 12
.set LANE_B, 16
.set LANE_C, 20
.set WEIGHTS, 24
.set WEIGHTS_STEP, 28
.set OUTPUT, 32
.set OUTPUT_STEP, 36
.set OUTPUT_END, 40
.set GROUPS, 44
.set LAYER, 48
.set WHOLE_END, 52
// Of TripleChannel.
.set OFFSET, 4
.set SCALE, 8
.set CHANNEL_BYTES, 20
// Of the frame, after its first word.
.set GROUP_WEIGHTS, 4
.set GROUP_OUTPUT, 8
.set GROUPS_LEFT, 12
.set TILE, 16
.set SUMS, 28
.set EARLIER, SUMS + 64
.set FRAME, EARLIER + 96

.macro TRIPLE_PRODUCTS starts, first, second
  .if \starts
    mul \first, a0, a2
    mul \second, a1, a2
  .else
    mul a3, a0, a2
    add \first, \first, a3
    mul a3, a1, a2
    add \second, \second, a3
  .endif
.endm

// A word of four weights is not taken apart. Shifted down, it multiplies by one weight plus 256
// times the word that is left, whose own sum takes that part away again.
.macro TRIPLE_WORD starts, at, f0, g0, f1, g1, f2, g2, f3, g3
  lw a2, \at(s0)
  TRIPLE_PRODUCTS \starts, \f0, \g0
  srli a2, a2, 8
  TRIPLE_PRODUCTS \starts, \f1, \g1
  srli a2, a2, 8
  TRIPLE_PRODUCTS \starts, \f2, \g2
  srli a2, a2, 8
  TRIPLE_PRODUCTS \starts, \f3, \g3
.endm

.macro TRIPLE_INPUT at, starts=0
  lw s0, \at + 8(a4)
  lw a0, \at(a4)
  lw a1, \at + 4(a4)
  add s0, s0, s1
  TRIPLE_WORD \starts, 0, t0, t1, t2, t3, t4, t5, t6, s5
  TRIPLE_WORD \starts, 4, s6, s7, s8, s9, s10, s11, a6, a7
.endm

.macro TRIPLE_SEPARATE correction, sum, above, others:vararg
  add \sum, \sum, \correction
  .ifnb \above
    slli a3, \above, 8
    sub \sum, \sum, a3
    TRIPLE_SEPARATE \correction, \above, \others
  .endif
.endm

.macro TRIPLE_STORE_SUMS at, sum, others:vararg
  sw \sum, SUMS + \at(sp)
  .ifnb \others
    TRIPLE_STORE_SUMS (\at + 4), \others
  .endif
.endm

// From two words to three sums, in a0 and their own registers.
.macro TRIPLE_DECODE first, second
  and a0, \first, a7
  sub \first, \first, a0
  srli \first, \first, 11
  sub \first, \second, \first
  and \first, \first, a7
  sub \second, \second, \first
  srli \second, \second, 10
.endm

// Stores a channel's three decoded sums. The labels start with `id`.
.macro TRIPLE_CHANNEL id, index, b, c
  lw a1, \index * CHANNEL_BYTES(a3)
  lw s2, \index * CHANNEL_BYTES + OFFSET(a3)
  RV_LOAD_SLOPE (\index * CHANNEL_BYTES + SCALE), a3
  add a0, a0, a1
  add \b, \b, a1
  add \c, \c, a1
  RV_STORE_ESTIMATE \id\()1, a0, \index(a4)
  RV_STORE_ESTIMATE \id\()2, \b, \index(a5)
  RV_STORE_ESTIMATE \id\()3, \c, \index(a6)
.endm

// Neighbours are mostly clamped together.
.macro TRIPLE_OTHER_OUTPUTS id, index, b, c
  RV_STORE_LEAST \id\()1, a0, \index(a4)
  bltu \b, s0, \id\()24b
  RV_STORE_LEAST \id\()2, \b, \index(a5)
  bltu \c, s0, \id\()34b
  RV_STORE_LEAST \id\()3, \c, \index(a6)
  j \id\()33b
  RV_FIND_EXACT \id\()1, a0, (\index * CHANNEL_BYTES + SCALE), a3
  RV_FIND_EXACT \id\()2, \b, (\index * CHANNEL_BYTES + SCALE), a3
  RV_FIND_EXACT \id\()3, \c, (\index * CHANNEL_BYTES + SCALE), a3
.endm

.macro TRIPLE_WHOLE_CHANNEL id, index, first, second
  .if \index == 7                 // Its registers went to pointers.
    lw \first, SUMS + 56(sp)
    lw \second, SUMS + 60(sp)
  .endif
  TRIPLE_DECODE \first, \second
  TRIPLE_CHANNEL \id, \index, \first, \second
.endm

.macro TRIPLE_EACH_CHANNEL do
  \do 1, 0, t0, t1
  \do 2, 1, t2, t3
  \do 3, 2, t4, t5
  \do 4, 3, t6, s5
  \do 5, 4, s6, s7
  \do 6, 5, s8, s9
  \do 7, 6, s10, s11
  \do 8, 7, t0, t1
.endm

// Decodes the stored sums at t0, and adds the earlier ones at t1.
.macro TRIPLE_ADD_EARLIER
  lw t3, 0(t0)
  lw t4, 4(t0)
  TRIPLE_DECODE t3, t4
  lw a1, 0(t1)
  lw a2, 4(t1)
  lw t5, 8(t1)
  add a0, a0, a1
  add t3, t3, a2
  add t4, t4, t5
  addi t0, t0, 8
  addi t1, t1, 12
.endm

// From the tile at ra, the group's weights at s1, and its output at a0.
.macro TRIPLE_POINT_AT_OUTPUTS
  lw a3, WEIGHT_BYTES(ra)
  lw a5, LANE_B(ra)
  lw a6, LANE_C(ra)
  add a3, a3, s1
  mv a4, a0
  add a5, a5, a0
  add a6, a6, a0
.endm

// 2.1 cycles per MAC that is not left out, and 17 for each output. For the sums:
//   t0-t6, s5-s11, a6, a7  two for each channel    a0, a1  an input    a2  weights
//   a3, s0  temporaries    a4, a5  the inputs and their end    s1  the group's weights
//   s2  the stretch    ra  the tile
// And for the outputs:
//   a3  the TripleChannel    a4-a6  the three pixels    a7  a mask of 21 bits
FUNCTION SpratScalarTripleTile
  RV_ENTER FRAME
  mv ra, a0
  sw a0, TILE(sp)
  lw a1, LAYER(ra)
  RV_LOAD_LAYER
  lw s1, WEIGHTS(ra)
  lw a0, OUTPUT(ra)
  lw a1, GROUPS(ra)
.Ltriple_group:
  sw s1, GROUP_WEIGHTS(sp)
  sw a0, GROUP_OUTPUT(sp)
  sw a1, GROUPS_LEFT(sp)
  lw a4, INPUTS(ra)
  lw s2, STRETCHES(ra)
.Ltriple_stretch:
  TRIPLE_INPUT 0, 1
  lw a5, 0(s2)
  add a5, a5, a4
  addi a4, a4, 12
  addi a5, a5, -36
  bgeu a4, a5, 2f
1:
  TRIPLE_INPUT 0
  TRIPLE_INPUT 12
  TRIPLE_INPUT 24
  TRIPLE_INPUT 36
  addi a4, a4, 48
  bltu a4, a5, 1b
2:
  addi a5, a5, 36
  beq a4, a5, 4f
3:
  TRIPLE_INPUT 0
  addi a4, a4, 12
  bne a4, a5, 3b
4:
  lw a0, 4(s2)
  lw a1, 8(s2)
  TRIPLE_SEPARATE a0, t0, t2, t4, t6
  TRIPLE_SEPARATE a1, t1, t3, t5, s5
  TRIPLE_SEPARATE a0, s6, s8, s10, a6
  TRIPLE_SEPARATE a1, s7, s9, s11, a7
  TRIPLE_STORE_SUMS 56, a6, a7
  li a7, 0x1FFFFF
  lw a0, GROUP_OUTPUT(sp)
  lw a1, WHOLE_END(ra)
  bgeu a0, a1, .Ltriple_in_memory
  TRIPLE_POINT_AT_OUTPUTS
  TRIPLE_EACH_CHANNEL TRIPLE_WHOLE_CHANNEL
.Ltriple_next:
  lw ra, TILE(sp)
  lw a1, GROUPS_LEFT(sp)
  addi a1, a1, -1
  beqz a1, 1f
  lw s1, GROUP_WEIGHTS(sp)
  lw a0, GROUP_OUTPUT(sp)
  lw a2, WEIGHTS_STEP(ra)
  lw a3, OUTPUT_STEP(ra)
  add s1, s1, a2
  add a0, a0, a3
  j .Ltriple_group
1:
  RV_LEAVE FRAME

  TRIPLE_EACH_CHANNEL TRIPLE_OTHER_OUTPUTS

// A group that is short of channels, or has several stretches.
.Ltriple_in_memory:
  TRIPLE_STORE_SUMS 0, t0, t1, t2, t3, t4, t5, t6, s5, s6, s7, s8, s9, s10, s11
  addi t0, sp, SUMS
  addi t1, sp, EARLIER
  mv t2, t1
  lw a1, STRETCHES(ra)
  bne s2, a1, 1f
  .set .Lword, 0
  .rept 24
    sw zero, .Lword(t1)
    .set .Lword, .Lword + 4
  .endr
1:
  lw a1, LAST_STRETCH(ra)
  beq s2, a1, 3f
2:
  TRIPLE_ADD_EARLIER
  sw a0, -12(t1)
  sw t3, -8(t1)
  sw t4, -4(t1)
  bne t0, t2, 2b
  addi s2, s2, 12
  j .Ltriple_stretch
3:
  TRIPLE_POINT_AT_OUTPUTS
  lw t6, OUTPUT_END(ra)
4:
  TRIPLE_ADD_EARLIER
  TRIPLE_CHANNEL 9, 0, t3, t4
  addi a3, a3, CHANNEL_BYTES
  addi a4, a4, 1
  addi a5, a5, 1
  addi a6, a6, 1
  beq a4, t6, .Ltriple_next
  bne t0, t2, 4b
  j .Ltriple_next

  TRIPLE_OTHER_OUTPUTS 9, 0, t3, t4
END_FUNCTION SpratScalarTripleTile

#endif  // SPRAT_RISCV
