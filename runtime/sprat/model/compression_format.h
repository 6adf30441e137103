// The metadata entry, itself a FlatBuffer, in which TFLite Micro lists compressed tensors.
#ifndef SPRAT_MODEL_COMPRESSION_FORMAT_H_
#define SPRAT_MODEL_COMPRESSION_FORMAT_H_

#include <stdint.h>

namespace sprat::compression_format {

inline constexpr char kMetadataName[] = "COMPRESSION_METADATA";
inline constexpr int32_t kVersion = 1;

enum RootField : uint8_t { kSchemaVersion, kSubgraphs };
enum SubgraphField : uint8_t { kTensors };
enum TensorField : uint8_t { kTensor, kValueBuffer, kIndexBits };

}  // namespace sprat::compression_format

#endif  // SPRAT_MODEL_COMPRESSION_FORMAT_H_
