#include "sprat/compat/profiler.h"
