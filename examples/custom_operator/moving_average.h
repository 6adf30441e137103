// Two kernels of one's own: a custom operator, and an "accelerator" for a builtin one.
#ifndef EXAMPLES_CUSTOM_OPERATOR_MOVING_AVERAGE_H_
#define EXAMPLES_CUSTOM_OPERATOR_MOVING_AVERAGE_H_

#include "sprat/custom_op.h"

// The mean of the last `window` inputs, times an optional constant gain for each channel. The name
// is the one that `sprat compile --custom-op MovingAverage` expects.
extern "C" const sprat::CustomOp sprat_custom_MovingAverage;

// Takes a float RELU whose size is a multiple of four, and leaves any other to Sprat.
extern const sprat::CustomOp kWideRelu;

#endif  // EXAMPLES_CUSTOM_OPERATOR_MOVING_AVERAGE_H_
