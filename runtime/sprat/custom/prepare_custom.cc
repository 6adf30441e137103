// A CustomOp in the interpreter, where its prepare runs during the load.
#include "sprat/custom/node_step.h"
#include "sprat/load/loader.h"

namespace sprat {
namespace {

CustomTensor View(const Tensor& t, bool is_output) {
  return {t.present(),    t.constant(), t.present() && (is_output || t.variable), t.type, t.shape,
          t.quantization, t.data};
}

class LoadNode final : public PrepareNode {
 public:
  explicit LoadNode(OpContext& op) : op_(op) {}

  int input_count() const override { return op_.input_count(); }
  int output_count() const override { return op_.output_count(); }
  CustomTensor input(int index) const override { return View(op_.Input(index), false); }
  CustomTensor output(int index) const override { return View(op_.Output(index), true); }
  Bytes raw_options() const override { return op_.custom_options(); }
  Table builtin_options() const override { return op_.options(); }

  void* AllocatePersistent(size_t bytes) override {
    const uint64_t rounded = RoundUp<uint64_t>(Min<size_t>(bytes, kMaxArenaBytes), kArenaAlignment);
    return op_.loader().program().workspace().AddLasting(rounded, kArenaAlignment);
  }

  Code SetOutputShape(int index, const Shape& shape) override {
    Tensor tensor = op_.Output(index);
    if (!tensor.present()) return Code::kBadArgument;
    return op_.SetShape(&tensor, shape) ? Code::kOk : Code::kShapeMismatch;
  }

  bool Prepare(const CustomOp& custom) {
    const Code code = Start(custom);
    if (code == Decline()) return op_.Decline();
    if (code != Code::kOk) return op_.loader().Fail(code, -1, failure_);

    // Once this step is there, an unload or a failed load frees the state.
    auto* release = op_.AddStep<LifecycleParams>(SPRAT_KERNEL(FreeCustom), sizeof(NodeInstance),
                                                 Phase::kRelease);
    if (release == nullptr) {
      if (custom.free != nullptr) custom.free(state_);
      return false;
    }
    auto* instance = reinterpret_cast<NodeInstance*>(release + 1);
    instance->op.set(&custom);
    instance->state.set(state_);
    release->instance =
        Ref::At(kPersistentRegion, op_.loader().program().workspace().OffsetOf(instance));

    auto* reset = op_.AddStep<LifecycleParams>(SPRAT_KERNEL(ResetCustom), 0, Phase::kReset);
    NodeParams* invoke =
        AddNodeStep(op_, SPRAT_KERNEL(InvokeCustom), Phase::kInvoke, scratch_bytes_);
    if (reset == nullptr || invoke == nullptr) return false;
    reset->instance = invoke->instance = release->instance;
    return true;
  }

 private:
  bool out_of_memory() const override { return op_.loader().program().full(); }

  OpContext& op_;
};

}  // namespace

SPRAT_COLD bool PrepareCustom(OpContext& op) {
  return LoadNode(op).Prepare(*static_cast<const CustomOp*>(op.user_data()));
}

}  // namespace sprat
