// Start-up for RV32 in machine mode.
  .option arch, +zicsr
  .section .board_entry, "ax", %progbits

.macro ROUTINE name
  .balign 16
  .global \name
\name:
.endm

ROUTINE board_reset
  la sp, board_stack_top
  la t0, on_exception
  csrw mtvec, t0
  tail board_start

ROUTINE on_exception
  csrr a0, mepc
  csrr a1, mcause
  la sp, board_stack_top
  tail board_fault

// The emulator knows the request by these three instructions, uncompressed and in one page.
ROUTINE board_semihost
  .option push
  .option norvc
  slli zero, zero, 31
  ebreak
  srai zero, zero, 7
  .option pop
  ret

ROUTINE board_stack_pointer
  mv a0, sp
  ret

// The plugin cannot see registers, but it sees the address of this load: board_meter + 4 + account.
ROUTINE board_meter
  auipc a1, 0
  add a1, a1, a0
  lbu a0, 4(a1)
  ret
