#include "sprat/compat/types.h"
