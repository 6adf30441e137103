// The constants that COMPRESSION_METADATA lists. The loader calls this before each operator, and it
// decodes that operator's compressed inputs, so that each is in RAM only while it is used.
#include "sprat/load/loader.h"
#include "sprat/model/compression_format.h"
#include "sprat/ops/control/decoding.h"

namespace sprat {
namespace {

namespace format = compression_format;

TensorRecord& RecordOf(const OpContext& op, int32_t tensor) {
  return op.loader().tensors().record(TensorStore::HandleOf(op.subgraph(), tensor));
}

// Absent if the tensor is not compressed.
SPRAT_COLD Table FindEntry(const OpContext& op, const Table& list, int32_t tensor) {
  // Until a tensor is first read, its record holds its place in the list, counted from 1.
  if (const TensorRecord& record = RecordOf(op, tensor);
      record.buffer == TensorRecord::kUnwritten) {
    return record.offset != 0 ? list.GetElement(format::kTensors, record.offset - 1) : Table();
  }
  for (uint32_t i = 0; i < list.Count(format::kTensors); ++i) {
    const Table entry = list.GetElement(format::kTensors, i);
    if (entry.Get<int32_t>(format::kTensor) == tensor) return entry;
  }
  return {};
}

SPRAT_COLD bool CheckList(OpContext& op, const Table& root, const Table& list) {
  const auto version = root.Get<int32_t>(format::kSchemaVersion, format::kVersion);
  if (version != format::kVersion) {
    return op.Unsupported(SPRAT_TEXT("version {} of the compression metadata is not supported"),
                          version);
  }
  bool sound = root.present() && root.VectorIsSound(format::kSubgraphs, 4) && !list.broken() &&
               list.VectorIsSound(format::kTensors, 4);
  const SubgraphView& subgraph = op.subgraph().view;
  for (uint32_t i = 0; sound && i < list.Count(format::kTensors); ++i) {
    const Table entry = list.GetElement(format::kTensors, i);
    sound = entry.present() && entry.Get<uint32_t>(format::kTensor) < subgraph.tensor_count();
    if (!sound) break;
    TensorRecord& record = RecordOf(op, entry.Get<int32_t>(format::kTensor));
    if (record.buffer == TensorRecord::kUnwritten && record.offset == 0) record.offset = i + 1;
  }
  if (!sound || list.Count(format::kTensors) > subgraph.tensor_count()) {
    return op.Invalid(SPRAT_TEXT("the model's compression metadata is damaged"));
  }
  for (uint32_t i = 0; i < subgraph.outputs().size(); ++i) {
    if (FindEntry(op, list, subgraph.outputs()[i]).present()) {
      return op.Unsupported(SPRAT_TEXT("output {} of the subgraph is a compressed constant"),
                            static_cast<int32_t>(i));
    }
  }
  return true;
}

SPRAT_COLD bool DecodeInput(OpContext& op, const Table& list, int position) {
  const Tensor known = op.Input(position);
  if (!known.present() || known.constant()) return true;
  const TensorView stored = op.subgraph().view.tensor(static_cast<uint32_t>(known.index));
  Encoding encoding;
  encoding.bits = op.model().buffer(stored.buffer());
  const Table entry = encoding.bits.empty() ? Table() : FindEntry(op, list, known.index);
  if (!entry.present()) return true;
  Shape shape;
  if (!ReadStoredShape(stored, &shape)) {
    return op.Invalid(known, SPRAT_TEXT("its shape is invalid"));
  }
  encoding.table = op.model().buffer(entry.Get<uint32_t>(format::kValueBuffer));
  encoding.index_bits = entry.Get<uint8_t>(format::kIndexBits);
  op.loader().tensors().record(known) = {TensorRecord::kPending, 0, 0};
  return AddDecoding(op, encoding, known);
}

}  // namespace

SPRAT_COLD bool PrepareCompressedConstants(OpContext& op) {
  const Table root = Table::Root(op.model().FindMetadata(format::kMetadataName));
  const Table list = root.GetElement(format::kSubgraphs, op.subgraph().index);
  if (op.index() == 0 && !CheckList(op, root, list)) return false;
  for (int i = 0; i < op.input_count(); ++i) {
    if (!DecodeInput(op, list, i)) return false;
  }
  return true;
}

}  // namespace sprat
