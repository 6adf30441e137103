#ifndef COMPILER_PLAN_MOVES_H_
#define COMPILER_PLAN_MOVES_H_

#include "compiler/plan/plan.h"

namespace sprat {

// Each layer that overwrites its input starts a little below it, so a long chain of them needs
// more memory than any one. This adds a step that moves the tensor back up wherever the chain
// would outgrow the entry's peak. Returns whether it added any.
bool InsertMoves(Plan& plan);

}  // namespace sprat

#endif  // COMPILER_PLAN_MOVES_H_
