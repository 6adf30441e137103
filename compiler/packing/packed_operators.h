// The registrations that only the compiler has, since they rearrange weights on the host.
#ifndef COMPILER_PACKING_PACKED_OPERATORS_H_
#define COMPILER_PACKING_PACKED_OPERATORS_H_

#include "sprat/base/target.h"
#include "sprat/resolver.h"

namespace sprat {

// They are asked before the runtime's registrations of the same family.
const Resolver& PackedOperatorsFor(Target target);

}  // namespace sprat

#endif  // COMPILER_PACKING_PACKED_OPERATORS_H_
