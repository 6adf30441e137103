#include "sprat/compat/allocator.h"
