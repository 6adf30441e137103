// Resource variables. A handle is resolved at load, so only the reads and writes remain as steps.
#include "sprat/load/loader.h"
#include "sprat/ops/copy_step.h"

namespace sprat {
namespace {

enum VarHandleField { kContainer, kSharedName };

// A Name as a position in the model, which has one size on every processor.
struct NamePlace {
  uint32_t offset;
  uint32_t size;
};

// A node of a tree in which each bit of the name's hash picks a branch.
struct VariableRecord {
  Handle next[2];
  NamePlace container;
  NamePlace name;
  Handle value;  // A TensorRecord; 0 until the first read or write gives the type and shape.
  DataType type;
  Shape shape;
};

NamePlace PlaceOf(const OpContext& op, Name name) {
  if (name.empty()) return {};
  const auto* start = reinterpret_cast<const char*>(op.model().file().data());
  return {static_cast<uint32_t>(name.data() - start), static_cast<uint32_t>(name.size())};
}

Name NameAt(const OpContext& op, NamePlace place) {
  return {reinterpret_cast<const char*>(op.model().file().data()) + place.offset, place.size};
}

VariableRecord& VariableAt(const OpContext& op, Handle handle) {
  return op.loader().program().workspace().Temporary<VariableRecord>(handle);
}

SPRAT_COLD Handle FindOrAddVariable(OpContext& op) {
  const Name container = op.options().GetName(kContainer);
  const Name name = op.options().GetName(kSharedName);
  uint32_t hash = 0;
  for (const char letter : name) hash = (hash + static_cast<uint8_t>(letter)) * 0x9E3779B1U;
  Handle* link = &op.loader().variables();
  for (; *link != 0; hash <<= 1) {
    VariableRecord& known = VariableAt(op, *link);
    if (NameAt(op, known.name) == name && NameAt(op, known.container) == container) return *link;
    link = &known.next[hash >> 31];
  }
  const Handle added = op.loader().program().workspace().AddTemporary(sizeof(VariableRecord));
  if (added == 0) return 0;
  VariableRecord& variable = VariableAt(op, added);
  variable.container = PlaceOf(op, container);
  variable.name = PlaceOf(op, name);
  *link = added;
  return added;
}

// The variable that input 0 names, as a tensor. `like` gives its type and shape at first use.
SPRAT_COLD bool FindValue(OpContext& op, const Tensor& like, Tensor* value) {
  TensorStore& tensors = op.loader().tensors();
  const TensorRecord& handle = tensors.record(op.Input(0));
  if (handle.buffer != TensorRecord::kResource) {
    return op.Invalid(op.Input(0), SPRAT_TEXT("it does not come from a VAR_HANDLE"));
  }
  if (ElementBits(like.type) == 0) return op.Decline();
  op.loader().Weaken(Loader::Purity::kImpure);
  VariableRecord& variable = VariableAt(op, handle.offset);
  if (variable.value == 0) {
    const Tensor added = op.AddTemporary(like.type, like.shape);
    if (!added.present() || !tensors.AddBuffer(added, BufferKind::kState)) return false;
    variable.value = added.record;
    variable.type = like.type;
    variable.shape = like.shape;
  }
  value->type = variable.type;
  value->shape = variable.shape;
  value->record = variable.value;
  return op.ExpectType(like, variable.type);
}

}  // namespace

SPRAT_COLD bool PrepareVarHandle(OpContext& op) {
  if (!op.ExpectCounts(0, 0)) return false;
  const Tensor output = op.Output();
  if (!op.ExpectType(output, DataType::kResource)) return false;
  if (output.variable) return op.Invalid(output, SPRAT_TEXT("a handle cannot be a variable"));
  const Handle variable = FindOrAddVariable(op);
  if (variable == 0) return false;
  TensorRecord& record = op.loader().tensors().record(output);
  record.buffer = TensorRecord::kResource;
  record.offset = variable;
  return true;
}

SPRAT_COLD bool PrepareReadVariable(OpContext& op) {
  if (!op.ExpectCounts(1, 1)) return false;
  Tensor output = op.Output();
  Tensor value;
  if (!FindValue(op, output, &value)) return false;
  if (output.elements() != value.elements() && !op.SetShape(&output, value.shape)) return false;
  return AddCopy(op, value, output);
}

SPRAT_COLD bool PrepareAssignVariable(OpContext& op) {
  if (!op.ExpectCounts(2, 2, 0)) return false;
  const Tensor input = op.Input(1);
  Tensor value;
  if (!FindValue(op, input, &value)) return false;
  if (input.elements() != value.elements()) {
    return op.Invalid(input, SPRAT_TEXT("it has {} elements, but the variable has {}"),
                      input.elements(), value.elements());
  }
  return AddCopy(op, input, value);
}

}  // namespace sprat
