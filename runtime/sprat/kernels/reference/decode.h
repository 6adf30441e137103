// Expands compressed constants. Bits are read from the top of each byte down. Prepare has checked
// the sizes; what depends on the bits themselves is checked here.
#ifndef SPRAT_KERNELS_REFERENCE_DECODE_H_
#define SPRAT_KERNELS_REFERENCE_DECODE_H_

#include <stdint.h>

#include "sprat/kernels/step.h"

namespace sprat {

struct DecodeParams {
  Ref bits;
  Ref table;
  Ref output;
  Ref zero_points;  // Pruning: a byte for each channel; absent if they are zero.
  uint32_t bits_bytes;
  uint32_t table_entries;  // In all; for a lookup table, for one channel.
  uint32_t elements;
  uint32_t element_bytes;
  uint32_t channels;
  uint32_t channel_run;  // The elements in a row that belong to one channel.
  uint32_t index_bits;   // Huffman: those that index the first table.
  uint32_t entry_bytes;  // Huffman: 2 or 4.
};

// Each element is an index into its channel's table of values.
Code DecodeLookup(Step step);

// Each element is one bit: set for the next value of the table, clear for the zero point.
Code DecodePruned(Step step);

// The table is a tree of tables. An entry's top bit marks a symbol, the next four are a bit count,
// and the rest a value. A symbol's count is how many of the last index's bits its code used. Any
// other entry leads to a table that starts `value` entries on and takes count + 1 bits.
Code DecodeHuffman(Step step);

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_DECODE_H_
