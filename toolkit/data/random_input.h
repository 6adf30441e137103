#ifndef TOOLKIT_DATA_RANDOM_INPUT_H_
#define TOOLKIT_DATA_RANDOM_INPUT_H_

#include <cstdint>
#include <vector>

#include "toolkit/data/array.h"
#include "toolkit/data/ports.h"

namespace sprat {

// One array for each port, the same on every computer for a seed. Floats are from -1 to 1, and
// integers of up to 16 bits take any value. Wider ones are 0, since they are usually indices.
std::vector<Array> RandomInputs(const std::vector<PortInfo>& ports, uint32_t seed);

}  // namespace sprat

#endif  // TOOLKIT_DATA_RANDOM_INPUT_H_
