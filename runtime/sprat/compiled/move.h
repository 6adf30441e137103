#ifndef SPRAT_COMPILED_MOVE_H_
#define SPRAT_COMPILED_MOVE_H_

#include "sprat/kernels/step.h"

namespace sprat {

// As CopyBytes, with the same parameters, but the ranges may overlap in either direction. Layers
// that overwrite their input creep down the arena, and this takes their tensor back up.
Code MoveBytes(Step step);

}  // namespace sprat

#endif  // SPRAT_COMPILED_MOVE_H_
