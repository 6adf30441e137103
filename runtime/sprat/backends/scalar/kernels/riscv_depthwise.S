#include "sprat/backends/scalar/kernels/riscv.h"

#if SPRAT_RISCV

// Of DepthwiseRow.
.set CHANNELS, 0
.set INPUT, 4
.set OUTPUT, 8
.set CHANNEL_COUNT, 12
.set ABOVE, 16
.set BELOW, 20
.set INNER_BYTES, 24
.set PAD_LEFT, 28
.set STRIDE, 32
.set ZERO_POINT, 36
.set LAYER, 40
// Of Channel3x3.
.set SCALE, 16
.set CHANNEL_BYTES, 28

.macro RV_UNPACK_COLUMN at, top, middle, bottom
  lw \middle, \at(s11)
  slli \top, \middle, 16
  srai \top, \top, 24
#ifdef __riscv_zbb
  sext.b \bottom, \middle
#else
  slli \bottom, \middle, 24
  srai \bottom, \bottom, 24
#endif
  add \middle, \middle, a3
  srai \middle, \middle, 24
.endm

// sum = from + the zero point times three weights.
.macro RV_PADDING sum, from, first, second, third
  add a1, \first, \second
  add a1, a1, \third
  lw a2, ZERO_POINT(ra)
  mul a1, a1, a2
  add \sum, \from, a1
.endm

.macro RV_TAP wanted, sum, from, weight
  .if \wanted
    mul a2, a1, \weight
    add \sum, \from, a2
  .endif
.endm

// Loads a column of inputs. It may finish a sum, and be the centre and the start of the next two.
.macro RV_COLUMN finishes, continues, starts
  lb a1, 0(a4)
  add a4, a4, s8
  RV_TAP \finishes, a0, s7, t2
  RV_TAP \continues, s7, a3, t1
  RV_TAP \starts, a3, a7, t0
  lb a1, 0(a5)
  add a5, a5, s8
  RV_TAP \finishes, a0, a0, t5
  RV_TAP \continues, s7, s7, t4
  RV_TAP \starts, a3, a3, t3
  lb a1, 0(a6)
  add a6, a6, s8
  RV_TAP \finishes, a0, a0, s6
  RV_TAP \continues, s7, s7, s5
  RV_TAP \starts, a3, a3, t6
.endm

// 38 cycles for each output, or 47 at a stride of 2, and 60 for each channel.
//   t0-t2, t3-t5, t6 s5 s6  the rows of weights    a4-a6  the rows of inputs    a7  the bias
//   a3, s7  the sums that lack two columns and one    s8  the step from pixel to pixel
//   s9, s10  the output and its inner end    s11  the channel    ra  the row, between the loops
FUNCTION SpratScalarRiscVDepthwiseRow
  RV_ENTER 12
  mv ra, a0
  sw a0, 4(sp)
  addi a1, a0, LAYER
  RV_LOAD_LAYER
  lw s8, CHANNEL_COUNT(ra)
  lw s11, CHANNELS(ra)
  li a0, 0
.Lrv_channel:
  sw a0, 8(sp)
  lw a5, INPUT(ra)
  lw s9, OUTPUT(ra)
  lw s10, INNER_BYTES(ra)
  add a5, a5, a0
  add s9, s9, a0
  add s10, s10, s9
  lw a7, 0(s11)
  li a3, 1 << 23
  RV_UNPACK_COLUMN 4, t0, t3, t6
  RV_UNPACK_COLUMN 8, t1, t4, s5
  RV_UNPACK_COLUMN 12, t2, t5, s6
  lw a1, LAYER(ra)
  lw s2, SCALE + 8(s11)
  RV_LOAD_SLOPE SCALE, s11
  mul s2, s2, s1
  add s2, s2, a1
  lw a4, ABOVE(ra)
  lw a6, BELOW(ra)
  beqz a4, .Lrv_top_is_padding
.Lrv_top_done:
  beqz a6, .Lrv_bottom_is_padding
.Lrv_bottom_done:
  add a4, a4, a5
  add a6, a6, a5
  lw a1, PAD_LEFT(ra)
  beqz a1, .Lrv_left_is_inside
  RV_PADDING a3, a7, t0, t3, t6
.Lrv_left_done:
  RV_COLUMN 0, 1, 1
  bgeu s9, s10, .Lrv_last
  lw a1, STRIDE(ra)
  addi a1, a1, -1
  bnez a1, 2f
1:
  RV_COLUMN 1, 1, 1
  RV_STORE_ESTIMATE 1, a0, 0(s9)
  add s9, s9, s8
  bgeu s9, s10, .Lrv_last
  RV_COLUMN 1, 1, 1
  RV_STORE_ESTIMATE 2, a0, 0(s9)
  add s9, s9, s8
  bltu s9, s10, 1b
.Lrv_last:
  bne s9, s10, .Lrv_next
  lw ra, 4(sp)
  RV_PADDING a0, s7, t2, t5, s6
  RV_STORE_ESTIMATE 3, a0, 0(s9)
.Lrv_next:
  lw ra, 4(sp)
  lw a0, 8(sp)
  addi s11, s11, CHANNEL_BYTES
  addi a0, a0, 1
  bne a0, s8, .Lrv_channel
  RV_LEAVE 12

2:
  RV_COLUMN 1, 0, 1
  RV_STORE_ESTIMATE 4, a0, 0(s9)
  add s9, s9, s8
  bltu s10, s9, .Lrv_next
  RV_COLUMN 0, 1, 0
  bne s9, s10, 2b
  j .Lrv_last

// A row of padding is a constant, so it moves from the weights to the bias.
.macro RV_PADDED_ROW left, centre, right
  RV_PADDING a7, a7, \left, \centre, \right
  li \left, 0
  li \centre, 0
  li \right, 0
.endm

.Lrv_top_is_padding:
  RV_PADDED_ROW t0, t1, t2
  j .Lrv_top_done
.Lrv_bottom_is_padding:
  RV_PADDED_ROW t6, s5, s6
  j .Lrv_bottom_done
.Lrv_left_is_inside:
  RV_COLUMN 0, 0, 1
  j .Lrv_left_done

  .irp id, 1, 2, 3, 4
    RV_STORE_LEAST \id, a0, 0(s9)
    j \id\()3b
    RV_FIND_EXACT \id, a0, SCALE, s11
  .endr
END_FUNCTION SpratScalarRiscVDepthwiseRow

#endif  // SPRAT_RISCV
