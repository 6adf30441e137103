#include "sprat/compat/variables.h"
