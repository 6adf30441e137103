#include "sprat/compat/kernel_runner.h"
