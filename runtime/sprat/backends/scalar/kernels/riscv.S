#include "sprat/backends/scalar/kernels/riscv.h"

#if SPRAT_RISCV

// For RV_FIND_EXACT, with the excess in a0 and a2 at the ChannelScale. Leaves the output in a1, and
// keeps all but a0-a2.
FUNCTION SpratScalarRiscVExactByte
  bltu a0, s0, 1f
  beqz s0, 1f
  lw a1, 0(sp)
  lw a1, 16(a1)                   // Past the span is the greatest output.
  ret
1:
  lw a1, 8(a2)
  add a0, a0, a1
  lw a1, 4(a2)
  lbu a2, 0(a2)
  addi sp, sp, -16
  sw a2, 0(sp)
  mul a2, a0, a1
  mulh a1, a0, a1
  srli a0, a2, 30
  lw a2, 0(sp)
  addi sp, sp, 16
  slli a1, a1, 1
  addi a0, a0, 1
  srli a0, a0, 1
  add a1, a1, a0
  addi a2, a2, -8                 // The right shift, less one.
  bltz a2, 2f
  srai a0, a1, 31
  add a1, a1, a0
  sra a1, a1, a2
  addi a1, a1, 1
  srai a1, a1, 1
2:
  lw a2, 0(sp)
  lw a0, 8(a2)
  lw a2, 16(a2)
  add a1, a1, a0
#ifdef __riscv_zbb
  max a1, a1, s4
  min a1, a1, a2
#else
  bge a1, s4, 3f
  mv a1, s4
3:
  ble a1, a2, 4f
  mv a1, a2
4:
#endif
  ret
END_FUNCTION SpratScalarRiscVExactByte

#endif  // SPRAT_RISCV
