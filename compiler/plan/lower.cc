#include "compiler/plan/lower.h"

#include <map>
#include <unordered_map>
#include <utility>

#include "compiler/bytes.h"
#include "sprat/kernels/reference/jump.h"
#include "sprat/load/loader.h"

namespace sprat {
namespace {

PlanBuffer::Kind KindOf(BufferKind kind) {
  switch (kind) {
    case BufferKind::kState:
      return PlanBuffer::Kind::kState;
    case BufferKind::kScratch:
      return PlanBuffer::Kind::kScratch;
    case BufferKind::kDecoded:
      return PlanBuffer::Kind::kDecoded;
    default:
      return PlanBuffer::Kind::kActivation;
  }
}

bool MayJump(KernelFunction kernel) {
  return kernel == &Jump || kernel == &JumpUnless || kernel == &JumpIfDone || kernel == &LoopTest;
}

// Addresses are final only when the load ends, so this keeps pointers into the arena until then.
class LoadWatcher final : public Observer {
 public:
  struct WatchedStep {
    PlanStep step;
    const uint8_t* params = nullptr;
    uint32_t params_bytes = 0;
    std::vector<UseInfo> uses;
    std::vector<std::string> names;  // For each use.
  };

  void OnOperatorBegin(OpContext& op) override {
    operators_.push_back(&op);
    newest_ = nullptr;
    early_notes_.clear();
  }
  void OnOperatorPrepared(OpContext& /*op*/, const Registration& /*chosen*/) override {
    operators_.pop_back();
  }

  void OnStepAdded(const StepInfo& info, Kernel kernel, Phase /*phase*/, uint32_t params_bytes,
                   uint32_t /*clock*/) override {
    newest_ = &steps[info.id];
    newest_->step = {.kernel = kernel, .subgraph = info.subgraph, .operators = {info.op_index}};
    newest_->step.notes = std::exchange(early_notes_, {});
    newest_->params = static_cast<const uint8_t*>(info.params);
    newest_->params_bytes = params_bytes;
  }

  void OnParameter(const char* name, double value) override {
    (newest_ != nullptr ? newest_->step.notes : early_notes_).emplace_back(name, value);
  }

  void OnUse(const UseInfo& use) override {
    // A prepare may bind a slot of one of its earlier steps, such as a shared table.
    WatchedStep& owner = OwnerOf(use.slot);
    const bool named = use.tensor >= 0 && !operators_.empty() &&
                       operators_.back()->code() != Op::kIf &&
                       operators_.back()->code() != Op::kWhile;
    owner.uses.push_back(use);
    owner.names.push_back(
        named ? ToString(operators_.back()->subgraph().view.tensor(use.tensor).name()) : "");
  }

  void OnWindow(const Window* window) override { newest_->step.window_offset = OffsetOf(window); }
  void OnElementwise(const int32_t* count) override {
    newest_->step.count_offset = OffsetOf(count);
  }

  void OnBufferPlaced(const BufferInfo& buffer) override { buffers.push_back(buffer); }
  void OnBufferSlot(const Ref* slot) override {
    buffer_of_slot[slot] = static_cast<int32_t>(buffers.size() - 1);
  }

  std::map<uint32_t, WatchedStep> steps;
  std::vector<BufferInfo> buffers;
  std::unordered_map<const Ref*, int32_t> buffer_of_slot;

 private:
  uint32_t OffsetOf(const void* field) const {
    return static_cast<uint32_t>(static_cast<const uint8_t*>(field) - newest_->params);
  }

  WatchedStep& OwnerOf(const Ref* slot) {
    auto owner = steps.rbegin();
    while (owner->second.params > reinterpret_cast<const uint8_t*>(slot)) ++owner;
    return owner->second;
  }

  std::vector<const OpContext*> operators_;  // Control flow nests them.
  WatchedStep* newest_ = nullptr;            // Of the operator being prepared.
  std::vector<std::pair<std::string, double>> early_notes_;
};

class PlanBuilder {
 public:
  PlanBuilder(LoadWatcher& watcher, Interpreter& interpreter)
      : watcher_(watcher), interpreter_(interpreter), memory_(interpreter.memory()) {}

  Plan Build(bool keep_inputs) {
    for (const BufferInfo& buffer : watcher_.buffers) {
      plan_.AddBuffer(KindOf(buffer.kind), buffer.bytes);
    }
    const auto& header = RecordAt<ProgramHeader>(0);
    plan_.reset_steps = StepsFrom(header.first_reset_step);
    plan_.release_steps = StepsFrom(header.first_release_step);
    for (uint32_t at = header.first_entry; at != 0; at = RecordAt<EntryRecord>(at).next) {
      plan_.entries.push_back(EntryOf(RecordAt<EntryRecord>(at)));
      plan_.entries.back().keep_inputs = keep_inputs;
    }
    return std::move(plan_);
  }

 private:
  template <typename T>
  const T& RecordAt(uint32_t offset) const {
    return *reinterpret_cast<const T*>(memory_.base[kPersistentRegion] + offset);
  }

  PlanUse UseOf(const UseInfo& info, const std::string& name) {
    PlanUse use = {.bytes = info.bytes, .access = info.access, .lead = info.lead};
    if (use.lead != kNoOverlap) use.lead = std::max(use.lead, 0);
    if (const auto found = watcher_.buffer_of_slot.find(info.slot);
        found != watcher_.buffer_of_slot.end()) {
      use.buffer = found->second;
      use.offset = info.slot->bits - watcher_.buffers[use.buffer].address.bits;
    } else {
      const auto [known, added] = constants_.try_emplace({info.slot->bits, info.bytes}, 0);
      if (added) {
        known->second = plan_.AddBuffer(PlanBuffer::Kind::kConstant, info.bytes);
        const uint8_t* data = memory_.Resolve(*info.slot);
        plan_.buffers.back().data.assign(data, data + info.bytes);
      }
      use.buffer = known->second;
      use.lead = kNoOverlap;
    }
    if (plan_.buffers[use.buffer].name.empty()) plan_.buffers[use.buffer].name = name;
    return use;
  }

  void NameOperator(PlanStep& step) const {
    const Model& model = interpreter_.model();
    const OperatorCodeView code =
        model.operator_code(model.subgraph(step.subgraph).op(step.operators[0]).code_index());
    step.op = code.op();
    const char* builtin = OpName(step.op);
    step.op_name =
        step.op != Op::kCustom && builtin != nullptr ? builtin : ToString(code.custom_name());
  }

  std::vector<PlanStep> StepsFrom(uint32_t first) {
    std::vector<PlanStep> steps;
    for (uint32_t at = first; at != 0; at = RecordAt<StepRecord>(at).next) {
      LoadWatcher::WatchedStep& watched = watcher_.steps.at(at);
      PlanStep& step = steps.emplace_back(std::move(watched.step));
      step.params.assign(watched.params, watched.params + RoundUp(watched.params_bytes, 4U));
      NameOperator(step);
      for (size_t i = 0; i < watched.uses.size(); ++i) {
        step.uses.push_back(UseOf(watched.uses[i], watched.names[i]));
        step.uses.back().slot = static_cast<uint32_t>(
            reinterpret_cast<const uint8_t*>(watched.uses[i].slot) - watched.params);
      }
      if (step.kernel.run == &Label) step.label = at;
      if (MayJump(step.kernel.run)) step.jump = step.ParamAt<JumpParams>().target;
    }
    return steps;
  }

  PlanPort PortOf(const Port& port, const PortRecord& record, Access access) {
    const UseInfo info = {&record.data, port.bytes, access, kNoOverlap, port.tensor};
    return {ToString(port.name),
            port.type,
            port.shape,
            port.quantization.scale(),
            port.quantization.zero_point(),
            UseOf(info, ToString(port.name))};
  }

  PlanEntry EntryOf(const EntryRecord& record) {
    PlanEntry entry = {.subgraph = record.subgraph, .steps = StepsFrom(record.first_step)};
    static_cast<void>(interpreter_.SelectSubgraph(record.subgraph));
    const PortRecord* port = record.ports();
    for (int i = 0; i < interpreter_.input_count(); ++i) {
      entry.inputs.push_back(PortOf(interpreter_.input(i), *port++, Access::kWrite));
    }
    for (int i = 0; i < interpreter_.output_count(); ++i) {
      entry.outputs.push_back(PortOf(interpreter_.output(i), *port++, Access::kRead));
    }
    NameBySignature(entry);
    return entry;
  }

  // A signature's names are the ones that the model's author chose.
  void NameBySignature(PlanEntry& entry) const {
    const Model& model = interpreter_.model();
    const SubgraphView subgraph = model.subgraph(entry.subgraph);
    const auto rename = [](std::vector<PlanPort>& ports, Vector<int32_t> tensors,
                           NamedIndexView named) {
      for (uint32_t i = 0; i < tensors.size(); ++i) {
        if (static_cast<uint32_t>(tensors[i]) == named.index()) {
          ports[i].name = ToString(named.name());
        }
      }
    };
    for (uint32_t s = 0; s < model.signature_count(); ++s) {
      const SignatureView signature = model.signature(s);
      if (signature.subgraph() != entry.subgraph) continue;
      entry.signature = ToString(signature.key());
      for (uint32_t i = 0; i < signature.input_count(); ++i) {
        rename(entry.inputs, subgraph.inputs(), signature.input(i));
      }
      for (uint32_t i = 0; i < signature.output_count(); ++i) {
        rename(entry.outputs, subgraph.outputs(), signature.output(i));
      }
      return;
    }
  }

  LoadWatcher& watcher_;
  Interpreter& interpreter_;
  const Memory& memory_;
  Plan plan_;
  std::map<std::pair<uint32_t, uint32_t>, int32_t> constants_;  // By address and size.
};

}  // namespace

Plan Lower(Bytes model, HostOptions options) {
  LoadWatcher watcher;
  options.load.observer = &watcher;
  HostInterpreter interpreter(model, options);
  Plan plan = PlanBuilder(watcher, *interpreter).Build(options.load.keep_inputs);
  plan.warnings = interpreter.warnings();
  return plan;
}

}  // namespace sprat
