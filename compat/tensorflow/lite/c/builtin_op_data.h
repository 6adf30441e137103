#include "sprat/compat/builtin_options.h"
