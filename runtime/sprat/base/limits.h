// What a model may ask for. Past these a load is refused, which also keeps size arithmetic inside
// 32 bits on every target.
#ifndef SPRAT_BASE_LIMITS_H_
#define SPRAT_BASE_LIMITS_H_

#include <stdint.h>

namespace sprat {

inline constexpr uint32_t kMaxModelBytes = (1U << 29) - 1;
inline constexpr uint32_t kMaxArenaBytes = (1U << 29) - 16;
// Bounds the bytes of a tensor, and the product of its non-zero dimensions.
inline constexpr uint32_t kMaxTensorBytes = 1U << 28;
inline constexpr int kMaxRank = 8;
inline constexpr uint32_t kMaxSubgraphs = 1024;
inline constexpr int kMaxSubgraphDepth = 16;
// Both count over the whole model, a subgraph once for each place that calls it.
inline constexpr uint32_t kMaxOperators = 65535;
inline constexpr uint32_t kMaxTensors = 1U << 18;
// The default bound on the turns of one WHILE loop.
inline constexpr uint32_t kDefaultMaxLoopIterations = 1000000;

// The alignment that the caller owes.
inline constexpr uint32_t kArenaAlignment = 16;
inline constexpr uint32_t kModelAlignment = 4;

}  // namespace sprat

#endif  // SPRAT_BASE_LIMITS_H_
