#include "sprat/kernels/reference/lstm.h"

namespace sprat {

Code LstmFloat(Step step) { return RunLstm<FloatForm, PlainProduct>(step); }
Code LstmHybrid(Step step) { return RunLstm<HybridForm, PlainProduct>(step); }
Code LstmInt8(Step step) { return RunLstm<LstmInt8Form, PlainProduct>(step); }
Code LstmInt16(Step step) { return RunLstm<Int16Form, PlainProduct>(step); }

}  // namespace sprat
