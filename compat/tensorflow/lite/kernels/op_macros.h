#include "sprat/compat/checks.h"
