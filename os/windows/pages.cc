#include "os/pages.h"

#include <windows.h>

namespace sprat::os {

void* MapPages(size_t bytes) {
  return VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void UnmapPages(void* pages, size_t /*bytes*/) { VirtualFree(pages, 0, MEM_RELEASE); }

}  // namespace sprat::os
