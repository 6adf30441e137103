#include "compiler/declared_operators.h"

#include "compiler/emit/c_text.h"
#include "sprat/custom/node_step.h"
#include "sprat/load/loader.h"
#include "sprat/ops/model_bytes.h"

namespace sprat {
namespace {

Code PrepareStandIn(PrepareNode& node) {
  const auto& spec = *static_cast<const CustomOpSpec*>(node.user_data());
  node.AllocatePersistent(spec.persistent_bytes);
  node.RequestScratch(spec.scratch_bytes);
  return Code::kOk;
}

Code InvokeStandIn(InvokeNode& /*node*/) { return Code::kUnsupported; }
Code DoNothing(Step /*step*/) { return Code::kOk; }
Code Refuse(Step /*step*/) { return Code::kUnsupported; }

uint32_t Rounded(uint32_t bytes) { return RoundUp(Min(bytes, kMaxTensorBytes), kArenaAlignment); }

// The steps carry the device kernels' names, but on the host there is nothing for them to call.
bool PrepareForCompiledModel(OpContext& op) {
  if (op.custom_name() == "ethos-u") {
    return op.Unsupported("it relies on the model's offline memory plan: use --interpreter");
  }
  const auto& spec = *static_cast<const CustomOpSpec*>(op.user_data());
  const uint32_t persistent = Rounded(spec.persistent_bytes);
  const uint32_t scratch = Rounded(spec.scratch_bytes);
  const auto bytes = static_cast<int32_t>(sizeof(NodeInstance) + kNodeAlignmentSlack + persistent);
  const Tensor instance = op.AddTemporary(DataType::kUint8, Shape{1, {bytes}});
  if (!instance.present() || !op.loader().tensors().AddBuffer(instance, BufferKind::kState)) {
    return false;
  }

  NodeParams* start = AddNodeStep(op, {&DoNothing, "StartCustom"}, Phase::kReset, scratch);
  if (start == nullptr) return false;
  op.Update(instance, &start->instance);
  BindModelBytes(op, op.custom_options(), &start->options);
  start->options_bytes = static_cast<uint32_t>(op.custom_options().size());
  start->persistent_bytes = persistent;

  auto* release = op.AddStep<LifecycleParams>({&DoNothing, "FreeCustom"}, 0, Phase::kRelease);
  if (release == nullptr) return false;
  op.Update(instance, &release->instance);

  NodeParams* invoke = AddNodeStep(op, {&Refuse, "InvokeCustom"}, Phase::kInvoke, scratch);
  if (invoke == nullptr) return false;
  op.Update(instance, &invoke->instance);
  return true;
}

}  // namespace

DeclaredOperators::DeclaredOperators(std::vector<CustomOpSpec> specs, Use use,
                                     const Resolver& builtins)
    : specs_(std::move(specs)), builtins_(builtins) {
  stand_ins_.reserve(specs_.size());
  for (CustomOpSpec& spec : specs_) {
    stand_ins_.push_back(
        {.prepare = &PrepareStandIn, .invoke = &InvokeStandIn, .user_data = &spec});
    registrations_.push_back(
        use == Use::kInterpreted
            ? Register(spec.name.c_str(), stand_ins_.back())
            : Registration{Op::kCustom, spec.name.c_str(), &PrepareForCompiledModel, &spec});
  }
  resolver_ = Resolver({registrations_.data(), registrations_.size()}, &builtins_);
}

std::string CustomOpSymbol(const std::string& name) {
  return "sprat_custom_" + ToIdentifierPart(name);
}

}  // namespace sprat
