#include "sprat/compat/context.h"
