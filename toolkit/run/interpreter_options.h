#include "compiler/interpreter_options.h"
