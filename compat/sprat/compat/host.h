// What one MicroInterpreter shares with the load and with its foreign kernels. As the observer,
// it logs errors, makes profiler events and keeps tensors for GetTensor. Internal.
#ifndef SPRAT_COMPAT_HOST_H_
#define SPRAT_COMPAT_HOST_H_

#include "sprat/compat/context.h"
#include "sprat/observer.h"

namespace sprat::compat {

void LogStatus(const Status& status);

class Host final : public Observer {
 public:
  explicit Host(const Model& model) : model_(model) {}

  // Null unless `keep_tensors` was set during the load.
  TfLiteEvalTensor* FindKept(int subgraph, int tensor) const;
  // Ends the event of the operator that ran last.
  void EndEvent();
  // For when the arena's contents are given up.
  void ForgetKept() { kept_ = nullptr; }

  tflite::MicroProfilerInterface* profiler = nullptr;
  tflite::MicroProfilerInterface* alternate_profiler = nullptr;
  tflite::MicroResourceVariables* variables = nullptr;
  void* external_context = nullptr;
  bool keep_tensors = false;

 private:
  struct Kept;

  void OnDiagnostic(Severity severity, const Status& status) override;
  void OnOperatorPrepared(OpContext& op, const Registration& chosen) override;
  void OnStepBegin(const StepInfo& step) override;
  void Keep(OpContext& op, const Tensor& tensor);

  const Model& model_;
  Kept* kept_ = nullptr;
  uint32_t event_ = 0;
  int32_t event_subgraph_ = -1;  // -1 between events.
  int32_t event_operator_ = 0;
};

}  // namespace sprat::compat

#endif  // SPRAT_COMPAT_HOST_H_
