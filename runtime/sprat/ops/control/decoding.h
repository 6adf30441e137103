// What the two forms of compressed constants share: the checks, and the step that decodes.
#ifndef SPRAT_OPS_CONTROL_DECODING_H_
#define SPRAT_OPS_CONTROL_DECODING_H_

#include <stdint.h>

#include "sprat/ops/op_context.h"

namespace sprat {

struct Encoding {
  // The values are those of the TFLM_DECODE operator.
  enum class Method : uint8_t { kLookup, kHuffman, kPruned };

  Method method = Method::kLookup;
  Bytes bits;  // Both lie in the model.
  Bytes table;
  uint32_t index_bits = 0;
  uint32_t entries_per_channel = 0;  // Of a lookup table; 0 to derive it from the size.
  uint32_t entry_bytes = 0;          // Of a Huffman table.
};

// Gives `output`, which has no value yet, the decoded one. A small tensor is decoded now, so that
// it can serve as a shape; any other stays compressed and is decoded at each invocation.
[[nodiscard]] bool AddDecoding(OpContext& op, const Encoding& encoding, const Tensor& output);

}  // namespace sprat

#endif  // SPRAT_OPS_CONTROL_DECODING_H_
