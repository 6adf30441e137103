// Functions of one integer as it is stored. Results wrap.
#ifndef SPRAT_KERNELS_REFERENCE_UNARY_INTEGER_H_
#define SPRAT_KERNELS_REFERENCE_UNARY_INTEGER_H_

#include "sprat/base/data_type.h"
#include "sprat/kernels/reference/unary.h"

namespace sprat {

struct UnaryIntegerParams {
  UnaryParams unary;
  DataType type;
};

Code AbsInteger(Step step);
Code NegInteger(Step step);
Code SignInteger(Step step);
Code SquareInteger(Step step);

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_UNARY_INTEGER_H_
