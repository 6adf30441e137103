#ifndef SPRAT_OPS_SEQUENCE_LSTM_H_
#define SPRAT_OPS_SEQUENCE_LSTM_H_

#include "sprat/ops/op_context.h"
#include "sprat/ops/weighted_sum.h"

namespace sprat {

// All of UNIDIRECTIONAL_SEQUENCE_LSTM's prepare, for a kernel that takes LstmParams.
[[nodiscard]] bool AddLstm(OpContext& op, const LayerForm& form);

}  // namespace sprat

#endif  // SPRAT_OPS_SEQUENCE_LSTM_H_
