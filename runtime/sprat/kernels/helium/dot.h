// The bodies of kernels/portable/dot.h for Arm Helium.
#ifndef SPRAT_KERNELS_HELIUM_DOT_H_
#define SPRAT_KERNELS_HELIUM_DOT_H_

#include "sprat/kernels/portable/dot.h"

#if defined(__ARM_FEATURE_MVE)
#define SPRAT_HELIUM_DOT 1

namespace sprat {

template <typename Job>
constexpr bool CanComputeSimd(const Job& /*job*/) {
  return true;
}

void ComputeSimd(const Int8Dots& dots);
void ComputeSimd(const Int4Dots& dots);
void ComputeSimd(const Uint8Dots& dots);
void ComputeSimd(const Int16Dots& dots);
void ComputeSimd(const WrappingInt16Dots& dots);
void ComputeSimd(const Int16By16Dots& dots);
void ComputeSimd(const Int8Taps& taps);
void ComputeSimd(const Uint8Taps& taps);
void ComputeSimd(const Int16Taps& taps);

#if __ARM_FEATURE_MVE & 2
void ComputeSimd(const FloatDots& dots);
void ComputeSimd(const HybridDots& dots);
void ComputeSimd(const FloatTaps& taps);
void ComputeSimd(const HybridTaps& taps);
#endif

}  // namespace sprat

#endif

#endif  // SPRAT_KERNELS_HELIUM_DOT_H_
