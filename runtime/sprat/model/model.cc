#include "sprat/model/model.h"

#include "sprat/base/config.h"
#include "sprat/base/limits.h"
#include "sprat/model/model_checker.h"

namespace sprat {

SPRAT_COLD float Quantization::scale(uint32_t channel) const {
  return scales.empty() ? 0.0F : scales[channel < scales.size() ? channel : 0];
}

SPRAT_COLD int32_t Quantization::zero_point(uint32_t channel) const {
  if (zero_points.empty()) return 0;
  const int64_t value = zero_points[channel < zero_points.size() ? channel : 0];
  return static_cast<int32_t>(Clamp<int64_t>(value, INT32_MIN, INT32_MAX));
}

SPRAT_COLD Quantization TensorView::quantization() const {
  const Table stored = table.GetTable(kQuantization);
  return {stored.GetVector<float>(kScale), stored.GetVector<int64_t>(kZeroPoint),
          stored.Get<int32_t>(kAxis)};
}

SPRAT_COLD Status Model::Open(Bytes file) {
  *this = Model();
  if (file.size() < 8 || !(Name(reinterpret_cast<const char*>(file.data()) + 4, 4) == "TFL3")) {
    return Failure(Code::kNotAModel,
                   SPRAT_TEXT("not a .tflite model: bytes 4 to 7 are not \"TFL3\""));
  }
  if (file.size() > kMaxModelBytes) {
    return Failure(Code::kOverLimit, SPRAT_TEXT("the model is larger than the limit of {} bytes"),
                   kMaxModelBytes);
  }
  file_ = file;
  root_ = Table::Root(file);
  Status status;
  if (!ModelChecker(*this, &status).Check()) *this = Model();
  return status;
}

SPRAT_COLD bool Model::FindAppended(const Table& table, int offset_field, Bytes* bytes) const {
  const auto offset = table.Get<uint64_t>(offset_field);
  const auto size = table.Get<uint64_t>(offset_field + 1);
  if (offset <= 1) return true;  // Writers use both 0 and 1 for "not stored this way".
  if (offset > file_.size() || size > file_.size() - offset) return false;
  *bytes = Bytes(file_.data() + offset, static_cast<size_t>(size));
  return true;
}

SPRAT_COLD Bytes Model::buffer(uint32_t index) const {
  const Table table = root_.GetElement(kBuffers, index);
  Bytes bytes = table.GetBytes(kBufferData);
  FindAppended(table, kBufferOffset, &bytes);
  return bytes;
}

SPRAT_COLD Bytes Model::custom_options(const OperatorView& op) const {
  Bytes bytes = op.table.GetBytes(OperatorView::kCustomOptions);
  FindAppended(op.table, OperatorView::kLargeOptionsOffset, &bytes);
  return bytes;
}

SPRAT_COLD Bytes Model::FindMetadata(const char* name) const {
  for (uint32_t i = 0; i < metadata_count(); ++i) {
    const NamedIndexView entry = metadata(i);
    if (entry.name() == name) return buffer(entry.index());
  }
  return {};
}

}  // namespace sprat
