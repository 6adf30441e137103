// The bodies of kernels/portable/dot.h for Armv6-M, whose high registers GCC leaves idle.
#ifndef SPRAT_KERNELS_SCALAR_DOT_H_
#define SPRAT_KERNELS_SCALAR_DOT_H_

#include "sprat/kernels/portable/dot.h"
#include "sprat/kernels/scalar/thumb.h"

#if SPRAT_ARMV6M

namespace sprat {

void ComputeNatively(const Int8Dots& dots);
void ComputeNatively(const Uint8Dots& dots);
void ComputeNatively(const Int16Dots& dots);

}  // namespace sprat

#endif

#endif  // SPRAT_KERNELS_SCALAR_DOT_H_
