// Reads the typed key/value parameters that `sprat params` and Silicon Labs' MLTK keep in a model's
// metadata, such as a sample rate or class names:
//
//   const sprat::Parameters parameters(interpreter.model());
//   int32_t rate = 16000;
//   parameters.Find("sample_rate").Get(&rate);
//
// Nothing is copied, and damaged data reads as absent.
#ifndef SPRAT_MODEL_PARAMETERS_H_
#define SPRAT_MODEL_PARAMETERS_H_

#include <stdint.h>

#include "sprat/base/utility.h"
#include "sprat/model/flatbuffer.h"
#include "sprat/model/model.h"

namespace sprat {

// The values are those of the stored format.
enum class ParameterType : uint8_t {
  kAbsent,
  kBool,
  kInt8,
  kUint8,
  kInt16,
  kUint16,
  kInt32,
  kUint32,
  kInt64,
  kUint64,
  kFloat32,
  kFloat64,
  kText,
  kTextList,
  kInt32List,
  kFloatList,
  kBinary
};

class Parameter {
 public:
  enum Field { kKey, kType, kValue };

  Parameter() = default;
  Parameter(const Table& entry, Bytes dictionary) : entry_(entry), dictionary_(dictionary) {}

  bool present() const { return type() != ParameterType::kAbsent; }
  Name key() const { return entry_.GetName(kKey); }
  // kAbsent also for a type that is newer than this reader.
  ParameterType type() const;

  // Each returns false, and leaves `*value` alone, unless the parameter is a number that fits. A
  // bool counts as an integer, and an integer as a real number.
  bool Get(bool* value) const;
  bool Get(int32_t* value) const;
  bool Get(int64_t* value) const;
  bool Get(uint64_t* value) const;
  bool Get(float* value) const;
  bool Get(double* value) const;

  // Each is empty for a parameter of another type.
  Name text() const { return As(ParameterType::kText).GetName(0); }
  Bytes binary() const { return As(ParameterType::kBinary).GetBytes(0); }
  Vector<int32_t> integers() const { return As(ParameterType::kInt32List).GetVector<int32_t>(0); }
  Vector<float> reals() const { return As(ParameterType::kFloatList).GetVector<float>(0); }
  uint32_t text_count() const { return As(ParameterType::kTextList).Count(0); }
  Name text(uint32_t index) const;

 private:
  // The table whose only field is the value; absent unless that has this type.
  Table As(ParameterType wanted) const {
    return type() == wanted ? entry_.GetTable(kValue) : Table();
  }

  Table entry_;
  Bytes dictionary_;
};

class Parameters {
 public:
  enum Field { kVersion, kEntries };
  static constexpr const char* kMetadataName = "SL_PARAMSv1";
  static constexpr uint8_t kFormatVersion = 1;

  explicit Parameters(const Model& model);

  // False if the model has parameters that are damaged or of another version. They count as none.
  bool readable() const { return dictionary_.empty() || root_.present(); }
  uint32_t count() const { return root_.Count(kEntries); }
  Parameter At(uint32_t index) const { return {root_.GetElement(kEntries, index), dictionary_}; }
  Parameter Find(const char* key) const;

 private:
  Bytes dictionary_;
  Table root_;
};

}  // namespace sprat

#endif  // SPRAT_MODEL_PARAMETERS_H_
