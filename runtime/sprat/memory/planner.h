// Places buffers so that two share memory only if they are never live at once, or if a kernel has
// declared their overlap safe. It runs on the device, so it is greedy and its work is bounded; the
// compiler searches harder.
#ifndef SPRAT_MEMORY_PLANNER_H_
#define SPRAT_MEMORY_PLANNER_H_

#include <stdint.h>

#include "sprat/memory/workspace.h"

namespace sprat {

struct RegionRequest {
  uint32_t region;  // Pinned buffers go to kScratchRegion.
  uint32_t capacity;
  bool decoded_only;
};

// Gives an address in the region to as many of the list's waiting buffers as fit, and returns the
// bytes used. A pinned buffer that collides with another is left as it is.
uint32_t PlaceBuffers(const Workspace& workspace, Handle first_buffer,
                      const RegionRequest& request);

}  // namespace sprat

#endif  // SPRAT_MEMORY_PLANNER_H_
