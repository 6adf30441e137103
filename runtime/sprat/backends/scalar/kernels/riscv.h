// Whether the RV32 assembly of this folder is built, and the macros that it shares.
#ifndef SPRAT_BACKENDS_SCALAR_KERNELS_RISCV_H_
#define SPRAT_BACKENDS_SCALAR_KERNELS_RISCV_H_

#include "sprat/kernels/assembly.h"

#if defined(__riscv_mul) && __riscv_xlen == 32 && !defined(__riscv_32e)
#define SPRAT_RISCV 1
#else
#define SPRAT_RISCV 0
#endif

#if SPRAT_RISCV && defined(__ASSEMBLER__)
// clang-format off

// A frame has the saved registers on top of `bytes` of its own, which are a multiple of 16 plus 12.
.macro RV_MOVE_SAVED move, bytes
  .set .Lplace, \bytes
  .irp register, ra, s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11
    \move \register, .Lplace(sp)
    .set .Lplace, .Lplace + 4
  .endr
.endm

.macro RV_ENTER bytes
  addi sp, sp, -(\bytes + 52)
  RV_MOVE_SAVED sw, \bytes
.endm

.macro RV_LEAVE bytes
  RV_MOVE_SAVED lw, \bytes
  addi sp, sp, \bytes + 52
  ret
.endm

// The rest is the Estimator of estimate.h. The first word of the frame points to the LayerEstimate.
//   a0-a2, ra  temporaries    s0  span    s1  slope    s2  offset    s3  sure_bits
//   s4  the least output

// With a1 at the LayerEstimate.
.macro RV_LOAD_LAYER
  sw a1, 0(sp)
  lw s3, 4(a1)
  lw s4, 12(a1)
.endm

// The ChannelScale is `at` bytes after `base`.
.macro RV_LOAD_SLOPE at, base
  lw s0, \at(\base)
  lw s1, \at + 4(\base)
  srl s1, s1, s0
  srli s0, s0, 8
.endm

// 7 cycles, or 8 for the least output. Its labels start with the digits of `id`.
.macro RV_STORE_ESTIMATE id, excess, output
  bgeu \excess, s0, \id\()0f
\id\()4:
  mul a1, \excess, s1
  add a1, a1, s2
  and a2, a1, s3
  beqz a2, \id\()1f
  srai a1, a1, 24
\id\()2:
  sb a1, \output
\id\()3:
.endm

// These two go out of the way, once for each of the above. What follows the first must go on at
// label 3, or at label 4 of the next output if that is inside its span.
.macro RV_STORE_LEAST id, excess, output
\id\()0:
  bgez \excess, \id\()1f
  sb s4, \output
.endm

.macro RV_FIND_EXACT id, excess, at, base
\id\()1:
  mv a0, \excess
  addi a2, \base, \at
  call SpratScalarRiscVExactByte
  j \id\()2b
.endm

// clang-format on
#endif  // SPRAT_RISCV && defined(__ASSEMBLER__)

#endif  // SPRAT_BACKENDS_SCALAR_KERNELS_RISCV_H_
