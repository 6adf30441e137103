#ifndef TESTS_COMPAT_FIXTURE_H_
#define TESTS_COMPAT_FIXTURE_H_

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "tensorflow/lite/micro/cortex_m_generic/debug_log_callback.h"
#include "tensorflow/lite/micro/micro_interpreter.h"
#include "tests/support/model_builder.h"

namespace sprat {

using Floats = std::vector<float>;

// Gives a test an arena, and catches the log.
class CompatTest : public testing::Test {
 protected:
  CompatTest() {
    log_.clear();
    RegisterDebugLogCallback([](const char* text) { log_ += text; });
  }
  ~CompatTest() override { RegisterDebugLogCallback(nullptr); }

  static testing::AssertionResult Logged(const std::string& text) {
    return testing::AssertionResult(log_.find(text) != std::string::npos) << log_;
  }

  const tflite::Model* Keep(const ModelBuilder& builder) {
    file_ = builder.Build();
    return tflite::GetModel(file_.data());
  }

  static int AddCustom(ModelBuilder& m, const char* name, std::vector<int32_t> inputs,
                       GraphTensor output) {
    const int result = m.Add(Op::kCustom, std::move(inputs), std::move(output));
    m.Producer(result).custom_name = name;
    return result;
  }

  // One invocation of a model from floats to floats. Empty if it fails.
  static Floats Infer(tflite::MicroInterpreter& interpreter, const Floats& input) {
    if (interpreter.AllocateTensors() != kTfLiteOk) {
      ADD_FAILURE() << log_;
      return {};
    }
    std::copy(input.begin(), input.end(), interpreter.input(0)->data.f);
    if (interpreter.Invoke() != kTfLiteOk) return {};
    const TfLiteTensor* output = interpreter.output(0);
    return {output->data.f, output->data.f + output->bytes / sizeof(float)};
  }

  static inline std::string log_;
  std::vector<uint8_t> file_;
  alignas(16) uint8_t arena_[16384];
};

}  // namespace sprat

#endif  // TESTS_COMPAT_FIXTURE_H_
