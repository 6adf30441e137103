#include "sprat/custom/node.h"

#include "sprat/base/limits.h"

namespace sprat {
namespace {

uint8_t* AlignUp(uint8_t* address) {
  return address + (0 - reinterpret_cast<uintptr_t>(address)) % kArenaAlignment;
}

// The tensors of either kind of node.
template <typename Node>
class StepNode : public Node {
 public:
  explicit StepNode(Step step) : step_(step), p_(step.params<NodeParams>()) {}

  int input_count() const override { return p_.input_count; }
  int output_count() const override { return p_.output_count; }
  CustomTensor input(int index) const override { return At(0, p_.input_count, index); }
  CustomTensor output(int index) const override {
    return At(p_.input_count, p_.output_count, index);
  }

 protected:
  ~StepNode() = default;

  NodeInstance& instance() const { return *step_.Out<NodeInstance>(p_.instance); }

  Step step_;
  const NodeParams& p_;

 private:
  CustomTensor At(int first, int count, int index) const {
    if (index < 0 || index >= count) return {};
    const NodeTensor& t = step_.trailing<NodeTensor, NodeParams>()[first + index];
    const Quantization quantization = {{step_.OptionalIn(t.scales), t.scale_count},
                                       {step_.OptionalIn(t.zero_points), t.zero_point_count},
                                       t.axis};
    return {
        t.present, t.constant, t.writable, t.type, t.shape, quantization, step_.OptionalIn(t.data)};
  }
};

class Invocation final : public StepNode<InvokeNode> {
 public:
  using StepNode::StepNode;

  Code Run() {
    const CustomOp& op = *instance().op.get();
    state_ = instance().state.get();
    user_data_ = op.user_data;
    if (p_.scratch.present()) scratch_ = AlignUp(step_.Out(p_.scratch));
    const Code code = op.invoke(*this);
    return code != kJump ? code : Code::kKernelFailed;
  }
};

class CompiledStart final : public StepNode<PrepareNode> {
 public:
  using StepNode::StepNode;

  Bytes raw_options() const override { return {step_.OptionalIn(p_.options), p_.options_bytes}; }

  void* AllocatePersistent(size_t bytes) override {
    overdrawn_ = overdrawn_ || bytes > p_.persistent_bytes - used_;
    if (overdrawn_) return nullptr;
    uint8_t* memory = AlignUp(step_.Out(p_.instance) + sizeof(NodeInstance)) + used_;
    used_ += RoundUp(static_cast<uint32_t>(bytes), kArenaAlignment);
    return memory;
  }

  Code SetOutputShape(int index, const Shape& shape) override {
    if (!output(index).present) return Code::kBadArgument;
    reshaped_ = reshaped_ || shape != output(index).shape;
    return reshaped_ ? Code::kShapeMismatch : Code::kOk;
  }

  Code Run(const CustomOp& op) {
    const Code code = Start(op);
    if (code != Code::kOk) return code;
    instance().op.set(&op);
    instance().state.set(state_);
    if (reshaped_) return Code::kShapeMismatch;
    if (op.reset != nullptr) op.reset(state_);
    return Code::kOk;
  }

 private:
  bool out_of_memory() const override { return overdrawn_ || scratch_bytes_ > p_.scratch_bytes; }

  uint32_t used_ = 0;
  bool overdrawn_ = false;
  bool reshaped_ = false;
};

}  // namespace

Code InvokeCustom(Step step) { return Invocation(step).Run(); }

Code StartCustom(Step step, const CustomOp& op) { return CompiledStart(step).Run(op); }

Code ResetCustom(Step step) {
  const auto& instance = *step.In<NodeInstance>(step.params<LifecycleParams>().instance);
  const CustomOp* op = instance.op.get();
  if (op->reset != nullptr) op->reset(instance.state.get());
  return Code::kOk;
}

Code FreeCustom(Step step) {
  auto& instance = *step.Out<NodeInstance>(step.params<LifecycleParams>().instance);
  const CustomOp* op = instance.op.get();
  instance.op.set(nullptr);
  if (op != nullptr && op->free != nullptr) op->free(instance.state.get());
  return Code::kOk;
}

}  // namespace sprat
