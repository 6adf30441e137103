// The RV32 routine of packed_depthwise.cc.
#ifndef SPRAT_BACKENDS_SCALAR_KERNELS_RISCV_DEPTHWISE_H_
#define SPRAT_BACKENDS_SCALAR_KERNELS_RISCV_DEPTHWISE_H_

#include "sprat/backends/scalar/kernels/riscv.h"

#if SPRAT_RISCV
namespace sprat::scalar {

struct DepthwiseRow;
extern "C" void SpratScalarRiscVDepthwiseRow(const DepthwiseRow* row);

}  // namespace sprat::scalar
#endif

#endif  // SPRAT_BACKENDS_SCALAR_KERNELS_RISCV_DEPTHWISE_H_
