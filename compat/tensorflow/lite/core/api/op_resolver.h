#include "sprat/compat/resolver.h"
