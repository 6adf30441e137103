#include "sprat/model/parameters.h"

#include "sprat/base/config.h"

namespace sprat {

SPRAT_COLD ParameterType Parameter::type() const {
  const auto stored = entry_.Get<ParameterType>(kType);
  return stored <= ParameterType::kBinary && entry_.GetTable(kValue).present()
             ? stored
             : ParameterType::kAbsent;
}

SPRAT_COLD bool Parameter::Get(int64_t* value) const {
  const Table table = entry_.GetTable(kValue);
  switch (type()) {
    case ParameterType::kBool:
      *value = table.GetBool(0) ? 1 : 0;
      return true;
    case ParameterType::kInt8:
      *value = int64_t{table.Get<int8_t>(0)};
      return true;
    case ParameterType::kUint8:
      *value = table.Get<uint8_t>(0);
      return true;
    case ParameterType::kInt16:
      *value = table.Get<int16_t>(0);
      return true;
    case ParameterType::kUint16:
      *value = table.Get<uint16_t>(0);
      return true;
    case ParameterType::kInt32:
      *value = table.Get<int32_t>(0);
      return true;
    case ParameterType::kUint32:
      *value = table.Get<uint32_t>(0);
      return true;
    case ParameterType::kInt64:
    case ParameterType::kUint64:
      if (type() == ParameterType::kUint64 && table.Get<int64_t>(0) < 0) return false;
      *value = table.Get<int64_t>(0);
      return true;
    default:
      return false;
  }
}

SPRAT_COLD bool Parameter::Get(bool* value) const {
  int64_t wide = 0;
  if (!Get(&wide) || wide < 0 || wide > 1) return false;
  *value = wide != 0;
  return true;
}

SPRAT_COLD bool Parameter::Get(int32_t* value) const {
  int64_t wide = 0;
  if (!Get(&wide) || wide < INT32_MIN || wide > INT32_MAX) return false;
  *value = static_cast<int32_t>(wide);
  return true;
}

SPRAT_COLD bool Parameter::Get(uint64_t* value) const {
  int64_t wide = As(ParameterType::kUint64).Get<int64_t>(0);
  if (type() != ParameterType::kUint64 && (!Get(&wide) || wide < 0)) return false;
  *value = static_cast<uint64_t>(wide);
  return true;
}

SPRAT_COLD bool Parameter::Get(double* value) const {
  int64_t whole = 0;
  uint64_t large = 0;
  if (type() == ParameterType::kFloat64) {
    *value = entry_.GetTable(kValue).Get<double>(0);
  } else if (type() == ParameterType::kFloat32) {
    *value = static_cast<double>(entry_.GetTable(kValue).Get<float>(0));
  } else if (Get(&whole)) {
    *value = static_cast<double>(whole);
  } else if (Get(&large)) {
    *value = static_cast<double>(large);
  } else {
    return false;
  }
  return true;
}

SPRAT_COLD bool Parameter::Get(float* value) const {
  constexpr auto kLargest = static_cast<double>(__FLT_MAX__);
  double wide = 0;
  if (!Get(&wide)) return false;
  if (__builtin_isfinite(wide) != 0 && (wide > kLargest || wide < -kLargest)) return false;
  *value = static_cast<float>(wide);
  return true;
}

SPRAT_COLD Name Parameter::text(uint32_t index) const {
  const Vector<uint32_t> distances = As(ParameterType::kTextList).GetVector<uint32_t>(0);
  if (index >= distances.size()) return {};
  const uint8_t* slot = static_cast<const uint8_t*>(distances.data()) + size_t{4} * index;
  const auto room = static_cast<uint32_t>(dictionary_.end() - slot) - 4;
  if (distances[index] > room) return {};
  const uint8_t* string = slot + distances[index];
  const auto length = LoadUnaligned<uint32_t>(string);
  if (length > room - distances[index]) return {};
  return {reinterpret_cast<const char*>(string) + 4, length};
}

SPRAT_COLD Parameters::Parameters(const Model& model)
    : dictionary_(model.FindMetadata(kMetadataName)) {
  const Table root = Table::Root(dictionary_);
  if (root.Get<uint8_t>(kVersion) == kFormatVersion && root.VectorIsSound(kEntries, 4)) {
    root_ = root;
  }
}

SPRAT_COLD Parameter Parameters::Find(const char* key) const {
  for (uint32_t i = 0; i < count(); ++i) {
    if (At(i).key() == key) return At(i);
  }
  return {};
}

}  // namespace sprat
