// Runs one registration alone, on tensors of any size, to test a kernel on the host:
//
//   KernelRunner runner(sprat::Register("Scale", kScale),
//                       {.inputs = {GraphTensor{DataType::kFloat32, {3}}},
//                        .outputs = {GraphTensor{DataType::kFloat32, {3}}}});
//   runner.SetInput<float>(0, {1, 2, 3});
//   runner.Invoke();
//   EXPECT_THAT(runner.Output<float>(0), ElementsAre(2, 4, 6));
#ifndef COMPILER_KERNEL_RUNNER_H_
#define COMPILER_KERNEL_RUNNER_H_

#include <optional>
#include <vector>

#include "compiler/graph/graph.h"
#include "compiler/host_interpreter.h"
#include "sprat/ops/registration.h"

namespace sprat {

struct KernelCase {
  // One with data is a constant, and nullopt is an absent optional input.
  std::vector<std::optional<GraphTensor>> inputs;
  std::vector<GraphTensor> outputs;
  Blob custom_options;
  Options builtin_options;
  int32_t version = 1;
};

// Each function throws Error where the kernel refuses or fails.
class KernelRunner {
 public:
  KernelRunner(const Registration& registration, const KernelCase& tensors,
               const LoadOptions& options = {});

  // `index` is the operator's, and names an input that is neither constant nor absent.
  template <typename T>
  void SetInput(int index, const std::vector<T>& values) {
    SetInputBytes(index, Blob::Of(values));
  }
  void Invoke();
  void Reset();

  template <typename T>
  std::vector<T> Output(int index) const {
    return OutputBytes(index).As<T>();
  }
  Shape OutputShape(int index) const { return interpreter_->output(index).shape; }
  MemoryUse memory_use() const { return interpreter_->memory_use(); }

 private:
  void SetInputBytes(int index, const Blob& bytes);
  Blob OutputBytes(int index) const;

  Registration registration_;
  Resolver resolver_;
  std::vector<int> ports_;  // For each of the operator's inputs, the model's; or -1.
  std::vector<uint8_t> model_;
  HostInterpreter interpreter_;
};

}  // namespace sprat

#endif  // COMPILER_KERNEL_RUNNER_H_
