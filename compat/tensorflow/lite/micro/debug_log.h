#include "sprat/compat/platform.h"
