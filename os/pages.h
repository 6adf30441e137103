// Memory that costs nothing until it is touched.
#ifndef OS_PAGES_H_
#define OS_PAGES_H_

#include <cstddef>

namespace sprat::os {

// Null if the system has no room.
void* MapPages(size_t bytes);
void UnmapPages(void* pages, size_t bytes);

}  // namespace sprat::os

#endif  // OS_PAGES_H_
