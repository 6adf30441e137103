// Random int8 networks with the things that the compiler's passes look for: dead and constant
// channels, pads, clamps, branches, residual sums, idle copies and unread operators.
#ifndef TESTS_SUPPORT_RANDOM_NETWORK_H_
#define TESTS_SUPPORT_RANDOM_NETWORK_H_

#include "tests/support/model_builder.h"

namespace sprat {

// Each edits the int8 weights of the layer that writes `output`.
void ZeroFilter(ModelBuilder& m, int output, int filter);
void ZeroInputChannel(ModelBuilder& m, int output, int channel);
// For an int32 bias.
void SetBias(ModelBuilder& m, int output, int filter, int32_t value);

// Adds an input, about `layers` layers and some outputs, as the builder's seed decides.
void AddRandomNetwork(ModelBuilder& m, int layers);

}  // namespace sprat

#endif  // TESTS_SUPPORT_RANDOM_NETWORK_H_
