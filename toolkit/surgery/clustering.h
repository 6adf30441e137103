#ifndef TOOLKIT_SURGERY_CLUSTERING_H_
#define TOOLKIT_SURGERY_CLUSTERING_H_

#include <cstddef>
#include <vector>

namespace sprat {

// Replaces each of the finite values with the mean of its cluster. The at most `count` clusters are
// those with the least squared error: exactly, up to 1,024 distinct values, and over that many
// equal bins beyond.
void Cluster(std::vector<double>& values, size_t count);

}  // namespace sprat

#endif  // TOOLKIT_SURGERY_CLUSTERING_H_
