#include "sprat/compat/layer_math.h"
