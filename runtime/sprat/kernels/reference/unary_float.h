// Functions of one float.
#ifndef SPRAT_KERNELS_REFERENCE_UNARY_FLOAT_H_
#define SPRAT_KERNELS_REFERENCE_UNARY_FLOAT_H_

#include "sprat/kernels/reference/unary.h"

namespace sprat {

// These take UnaryParams.
Code AbsFloat(Step step);
Code NegFloat(Step step);
Code SignFloat(Step step);
Code SignBitFloat(Step step);
Code SquareFloat(Step step);
Code SqrtFloat(Step step);
Code RsqrtFloat(Step step);
Code ExpFloat(Step step);
Code LogFloat(Step step);
Code SinFloat(Step step);
Code CosFloat(Step step);
Code FloorFloat(Step step);
Code CeilFloat(Step step);
Code RoundFloat(Step step);
Code LogisticFloat(Step step);
Code TanhFloat(Step step);
Code EluFloat(Step step);
Code HardSwishFloat(Step step);
Code GeluFloat(Step step);
Code GeluTanhFloat(Step step);

struct ClampFloatParams {
  UnaryParams unary;
  float min;
  float max;
};

Code ClampFloat(Step step);

struct LeakyReluFloatParams {
  UnaryParams unary;
  float slope;
};

Code LeakyReluFloat(Step step);

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_UNARY_FLOAT_H_
