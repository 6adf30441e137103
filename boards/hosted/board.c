// The board of the generic target: an ordinary process on this computer. It measures nothing.
#include "boards/board.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#ifndef O_BINARY  // Only Windows has files that are not.
#define O_BINARY 0
#endif

int board_open(const char* name, bool for_writing) {
  return open(name, O_BINARY | (for_writing ? O_WRONLY | O_CREAT | O_TRUNC : O_RDONLY), 0600);
}

bool board_read(int file, void* data, size_t bytes) {
  return read(file, data, bytes) == (ssize_t)bytes;
}

bool board_write(int file, const void* data, size_t bytes) {
  return write(file, data, bytes) == (ssize_t)bytes;
}

void board_print(const char* text) { fputs(text, stderr); }

uint8_t* board_spare_ram(size_t bytes) {
  static _Alignas(16) uint8_t spare[1U << 29];  // Pages that are never touched cost nothing.
  return bytes <= sizeof(spare) ? spare : NULL;
}

void board_meter(uint32_t account) { (void)account; }

void board_mark_stack(void) {}

uint32_t board_stack_used(void) { return 0; }
