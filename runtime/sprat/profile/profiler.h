// Times each operator of an interpreted model, on a board:
//
//   sprat::OperatorTime times[kOperators];
//   sprat::Profiler profiler(sprat::StartCycleCounter(), times);
//   options.observer = &profiler;  // Then load, and invoke some times.
//   profiler.WriteLog(invocations, [](const char* line) { uart_puts(line); });
#ifndef SPRAT_PROFILE_PROFILER_H_
#define SPRAT_PROFILE_PROFILER_H_

#include "sprat/observer.h"
#include "sprat/profile/layer_profiler.h"

namespace sprat {

class Profiler final : public Observer, public LayerProfiler {
 public:
  using LayerProfiler::LayerProfiler;

  void OnStepBegin(const StepInfo& /*step*/) override { BeginLayer(); }
  void OnStepEnd(const StepInfo& step) override { EndLayer(step.subgraph, step.op_index); }
};

}  // namespace sprat

#endif  // SPRAT_PROFILE_PROFILER_H_
