#include "sprat/compat/kernel_util.h"
