// The smallest interpreted application: the unmodified model, and the operators that it uses.
#include <string.h>

#include "digit.h"
#include "sprat/interpreter.h"
#include "sprat/operators.h"

// From sprat_embed_model.
extern "C" const unsigned char digits_tflite[];
extern "C" const unsigned int digits_tflite_len;

alignas(16) static uint8_t arena[8 * 1024];

int main() {
  using sprat::Op;
  const auto& operators = sprat::kOperators<Op::kConv2d, Op::kDepthwiseConv2d, Op::kMaxPool2d,
                                            Op::kReshape, Op::kFullyConnected, Op::kSoftmax>;
  sprat::Interpreter interpreter;
  if (!interpreter.Load({digits_tflite, digits_tflite_len}, operators, arena).ok()) return 1;
  memcpy(interpreter.input(0).data, kImage, sizeof(kImage));
  if (!interpreter.Invoke().ok()) return 2;
  PrintDigit(interpreter.output(0).As<int8_t>());
  return 0;
}
