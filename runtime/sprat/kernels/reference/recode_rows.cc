#include "sprat/kernels/reference/recode_rows.h"

namespace sprat {

Code RecodeRows(Step step) {
  const auto& p = step.params<RecodeRowsParams>();
  const uint8_t* table = step.In(p.table);
  const uint8_t* from = step.In(p.input);
  for (int32_t row = 0; row < p.rows; ++row) {
    uint8_t* to = step.Out(p.output) + row * p.output_stride;
    for (int32_t i = 0; i < p.row_bytes; ++i) to[i] = table[*from++];
  }
  return Code::kOk;
}

}  // namespace sprat
