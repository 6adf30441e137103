#include "sprat/compat/interpreter.h"
