// The custom operator under the interpreter, with a kernel of one's own for a builtin operator too.
#include <string.h>

#include "moving_average.h"
#include "sprat/interpreter.h"
#include "sprat/operators.h"

// From sprat_embed_model.
extern "C" const unsigned char smoother_tflite[];
extern "C" const unsigned int smoother_tflite_len;

alignas(16) static uint8_t arena[2048];

int main() {
  static constexpr sprat::Registration kOwn[] = {
      sprat::Register("MovingAverage", sprat_custom_MovingAverage),
      sprat::Register(sprat::Op::kRelu, kWideRelu),
  };
  // A RELU that kWideRelu declines goes to the fallback.
  const sprat::Resolver operators(kOwn, &sprat::kOperators<sprat::Op::kRelu>);

  sprat::Interpreter interpreter;
  if (!interpreter.Load({smoother_tflite, smoother_tflite_len}, operators, arena).ok()) return 1;
  const float samples[2][4] = {{2, 4, 6, 8}, {4, -8, 2, 2}};
  for (const auto& sample : samples) {
    memcpy(interpreter.input(0).data, sample, sizeof(sample));
    if (!interpreter.Invoke().ok()) return 2;
  }
  const auto* smoothed = interpreter.output(0).As<float>();
  return smoothed[0] == 3 && smoothed[1] == 0 && smoothed[2] == 8 && smoothed[3] == 0 ? 0 : 3;
}
