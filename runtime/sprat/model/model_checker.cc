#include "sprat/model/model_checker.h"

#include "sprat/base/config.h"
#include "sprat/base/limits.h"

namespace sprat {
namespace {

// See CheckTable.
constexpr uint32_t kModelLayout = 0x44441440;
constexpr uint32_t kOperatorCodeLayout = 0x10;
constexpr uint32_t kBufferLayout = 0x1;
constexpr uint32_t kNamedIndexLayout = 0x1;
constexpr uint32_t kSignatureLayout = 0x144;
constexpr uint32_t kSubgraphLayout = 0x14444;
constexpr uint32_t kTensorLayout = 0x40001004;
constexpr uint32_t kQuantizationLayout = 0x8444;
constexpr uint32_t kOperatorLayout = 0x100000;

// Tables can share their vectors, so a small file could otherwise ask for a very long walk.
constexpr uint32_t kMaxWork = 1U << 22;

}  // namespace

SPRAT_COLD bool ModelChecker::Fail(Code code, const char* text, uint32_t first, uint32_t second) {
  status_.code = code;
  status_.text = text;
  status_.values[0] = static_cast<int32_t>(first);
  status_.values[1] = static_cast<int32_t>(second);
  return false;
}

SPRAT_COLD bool ModelChecker::Spend(uint32_t work) {
  work_ += work;
  return work_ <= kMaxWork ||
         Fail(Code::kOverLimit, SPRAT_TEXT("the model has more than {} tables and indices"),
              kMaxWork);
}

SPRAT_COLD bool ModelChecker::CheckTable(const Table& table, uint32_t layout) {
  bool sound = !table.broken();
  for (int field = 0; layout != 0; ++field, layout >>= 4) {
    if ((layout & 15) != 0) sound = sound && table.VectorIsSound(field, layout & 15);
  }
  if (sound) return Spend(1);
  return Fail(
      Code::kDamagedModel,
      SPRAT_TEXT("the model is truncated or damaged: an offset points outside its {} bytes"),
      static_cast<uint32_t>(model_.file().size()));
}

SPRAT_COLD bool ModelChecker::CheckAppended(const Table& table, int offset_field) {
  Bytes bytes;
  return model_.FindAppended(table, offset_field, &bytes) ||
         Fail(Code::kDamagedModel,
              SPRAT_TEXT("the model is truncated or damaged: a buffer ends outside its {} bytes"),
              static_cast<uint32_t>(model_.file().size()));
}

SPRAT_COLD bool ModelChecker::CheckBufferIndex(uint32_t index) {
  return index == 0 || index < model_.buffer_count() ||
         Fail(Code::kDamagedModel, SPRAT_TEXT("buffer {} does not exist; the model has {}"), index,
              model_.buffer_count());
}

SPRAT_COLD bool ModelChecker::CheckTensorList(const Table& table, int field, int32_t lowest,
                                              uint32_t tensor_count) {
  if (!table.VectorIsSound(field, 4)) {
    return Fail(Code::kDamagedModel,
                SPRAT_TEXT("the model is truncated or damaged: a list of tensors ends outside it"));
  }
  const Vector<int32_t> list = table.GetVector<int32_t>(field);
  for (uint32_t i = 0; i < list.size(); ++i) {
    if (list[i] < lowest || list[i] >= static_cast<int32_t>(tensor_count)) {
      return Fail(Code::kDamagedModel, SPRAT_TEXT("tensor {} does not exist; the subgraph has {}"),
                  static_cast<uint32_t>(list[i]), tensor_count);
    }
  }
  return Spend(list.size());
}

SPRAT_COLD bool ModelChecker::CheckTensor(const TensorView& tensor) {
  return CheckTable(tensor.table, kTensorLayout) &&
         CheckTable(tensor.table.GetTable(TensorView::kQuantization), kQuantizationLayout) &&
         CheckBufferIndex(tensor.buffer());
}

SPRAT_COLD bool ModelChecker::CheckOperator(const OperatorView& op, uint32_t tensor_count) {
  if (!CheckTable(op.table, kOperatorLayout) || !CheckTable(op.options(), 0)) return false;
  if (op.code_index() >= model_.operator_code_count()) {
    return Fail(Code::kDamagedModel,
                SPRAT_TEXT("operator code {} does not exist; the model has {}"), op.code_index(),
                model_.operator_code_count());
  }
  return CheckTensorList(op.table, OperatorView::kInputs, -1, tensor_count) &&
         CheckTensorList(op.table, OperatorView::kOutputs, -1, tensor_count) &&
         CheckTensorList(op.table, OperatorView::kIntermediates, -1, tensor_count) &&
         CheckAppended(op.table, OperatorView::kLargeOptionsOffset);
}

SPRAT_COLD bool ModelChecker::CheckSubgraph(const SubgraphView& subgraph) {
  if (!CheckTable(subgraph.table, kSubgraphLayout)) return false;
  const uint32_t tensor_count = subgraph.tensor_count();
  const uint32_t operator_count = subgraph.operator_count();
  tensors_ += tensor_count;
  operators_ += operator_count;
  if (tensors_ > kMaxTensors || operators_ > kMaxOperators) {
    return Fail(Code::kOverLimit,
                SPRAT_TEXT("the model is over the limit of {} operators or {} tensors"),
                kMaxOperators, kMaxTensors);
  }
  for (uint32_t i = 0; i < tensor_count; ++i) {
    status_.tensor = static_cast<int32_t>(i);
    if (!CheckTensor(subgraph.tensor(i))) return false;
  }
  status_.tensor = -1;
  for (uint32_t i = 0; i < operator_count; ++i) {
    status_.op_index = static_cast<int32_t>(i);
    if (!CheckOperator(subgraph.op(i), tensor_count)) return false;
  }
  status_.op_index = -1;
  return CheckTensorList(subgraph.table, SubgraphView::kInputs, 0, tensor_count) &&
         CheckTensorList(subgraph.table, SubgraphView::kOutputs, 0, tensor_count);
}

SPRAT_COLD bool ModelChecker::CheckSignature(const SignatureView& signature) {
  if (!CheckTable(signature.table, kSignatureLayout)) return false;
  if (signature.subgraph() >= model_.subgraph_count()) {
    return Fail(Code::kDamagedModel, SPRAT_TEXT("a signature names subgraph {}; the model has {}"),
                signature.subgraph(), model_.subgraph_count());
  }
  const uint32_t tensor_count = model_.subgraph(signature.subgraph()).tensor_count();
  for (int list = SignatureView::kInputs; list <= SignatureView::kOutputs; ++list) {
    for (uint32_t i = 0; i < signature.table.Count(list); ++i) {
      const NamedIndexView entry{signature.table.GetElement(list, i)};
      if (!CheckTable(entry.table, kNamedIndexLayout)) return false;
      if (entry.index() >= tensor_count) {
        return Fail(Code::kDamagedModel,
                    SPRAT_TEXT("a signature names tensor {}; its subgraph has {}"), entry.index(),
                    tensor_count);
      }
    }
  }
  return true;
}

SPRAT_COLD bool ModelChecker::Check() {
  const Table& root = model_.table();
  if (!CheckTable(root, kModelLayout)) return false;
  if (model_.subgraph_count() == 0) {
    return Fail(Code::kDamagedModel, SPRAT_TEXT("the model has no subgraph"));
  }
  if (model_.subgraph_count() > kMaxSubgraphs || model_.signature_count() > kMaxSubgraphs) {
    return Fail(Code::kOverLimit,
                SPRAT_TEXT("the model is over the limit of {} subgraphs or signatures"),
                kMaxSubgraphs);
  }
  for (uint32_t i = 0; i < model_.operator_code_count(); ++i) {
    if (!CheckTable(model_.operator_code(i).table, kOperatorCodeLayout)) return false;
  }
  for (uint32_t i = 0; i < model_.buffer_count(); ++i) {
    const Table buffer = root.GetElement(Model::kBuffers, i);
    if (!CheckTable(buffer, kBufferLayout) || !CheckAppended(buffer, Model::kBufferOffset)) {
      return false;
    }
  }
  for (uint32_t i = 0; i < model_.metadata_count(); ++i) {
    const NamedIndexView entry = model_.metadata(i);
    if (!CheckTable(entry.table, kNamedIndexLayout) || !CheckBufferIndex(entry.index())) {
      return false;
    }
  }
  for (uint32_t i = 0; i < model_.subgraph_count(); ++i) {
    status_.subgraph = static_cast<int32_t>(i);
    if (!CheckSubgraph(model_.subgraph(i))) return false;
  }
  status_.subgraph = -1;
  for (uint32_t i = 0; i < model_.signature_count(); ++i) {
    if (!CheckSignature(model_.signature(i))) return false;
  }
  return true;
}

}  // namespace sprat
