// Places buffers so that two share memory only if they are never live at once, or if a kernel has
// declared their overlap safe. It runs on the device, so it is greedy and its work is bounded; the
// compiler searches harder.
#ifndef SPRAT_MEMORY_PLANNER_H_
#define SPRAT_MEMORY_PLANNER_H_

#include <stdint.h>

#include "sprat/memory/workspace.h"

namespace sprat {

// Gives an address in `region` to as many of the list's waiting buffers as fit in `capacity`, and
// returns the bytes used.
uint32_t PlaceBuffers(const Workspace& workspace, Handle first_buffer, uint32_t region,
                      uint32_t capacity);

}  // namespace sprat

#endif  // SPRAT_MEMORY_PLANNER_H_
