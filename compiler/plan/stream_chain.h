// One run of consecutive steps as a stream: its buffers, its cost, and the step that replaces it.
#ifndef COMPILER_PLAN_STREAM_CHAIN_H_
#define COMPILER_PLAN_STREAM_CHAIN_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "compiler/plan/lifetimes.h"
#include "compiler/plan/plan.h"
#include "compiler/plan/row_step.h"

namespace sprat {

// What is known of an entry before any of it is streamed.
struct StreamContext {
  StreamContext(const Plan& plan, const PlanEntry& entry, Target target);

  std::vector<uint32_t> buffer_bytes;
  std::vector<Lifetime> lifetimes;
  LiveBytes live;
  std::vector<std::optional<RowStep>> rows;
  double copy_cost;
};

struct ChainSpec {
  int32_t first;  // Steps.
  int32_t last;
  int32_t pixels;  // A call gets rows for about this many, which is faster and takes more memory.
};

class StreamChain {
 public:
  // Nothing if the steps cannot stream, nor then any longer run from the same start.
  static std::optional<StreamChain> Simulate(const StreamContext& context, const ChainSpec& spec);

  // All that is live while it runs.
  uint64_t peak_bytes() const { return peak_bytes_; }
  // The estimated cycles that streaming adds.
  double overhead() const { return overhead_; }

  // Moves the steps out of the entry, and adds their line buffers to the plan.
  PlanStep Build(Plan& plan, PlanEntry& entry) const;

 private:
  // A tensor from outside that the chain reads by rows.
  struct Source {
    PlanUse use;  // Its lead is that of the chain's last output.
    std::vector<int32_t> readers;
  };

  StreamChain(const StreamContext& context, const ChainSpec& spec)
      : context_(&context), spec_(spec) {}

  const RowStep& Row(int32_t stage) const { return *context_->rows[spec_.first + stage]; }
  bool Link();
  void AddSource(const PlanUse& input, int32_t reader);
  void RunSchedule();
  void AddUpPeak();
  uint32_t ScratchBytes() const;

  const StreamContext* context_;
  ChainSpec spec_;
  std::vector<StreamStage> stages_;
  std::vector<Source> sources_;
  uint64_t peak_bytes_ = 0;
  double overhead_ = 0;
};

}  // namespace sprat

#endif  // COMPILER_PLAN_STREAM_CHAIN_H_
