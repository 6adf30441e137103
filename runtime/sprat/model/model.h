// A checked, read-only view of a .tflite file. It copies nothing: the bytes must outlive the Model
// and all that it returns. Opening checks structure and indices, not whether the model can run.
#ifndef SPRAT_MODEL_MODEL_H_
#define SPRAT_MODEL_MODEL_H_

#include <stdint.h>

#include "sprat/base/data_type.h"
#include "sprat/base/status.h"
#include "sprat/base/utility.h"
#include "sprat/model/flatbuffer.h"
#include "sprat/model/op_code.h"

namespace sprat {

// real = scale * (stored - zero_point), for the whole tensor or for each index along `axis`.
struct Quantization {
  Vector<float> scales;
  Vector<int64_t> zero_points;
  int32_t axis = 0;

  bool per_channel() const { return scales.size() > 1; }
  // A lone value stands for every channel. Both are 0 where there is none.
  float scale(uint32_t channel = 0) const;
  int32_t zero_point(uint32_t channel = 0) const;
};

// The views below name the format's fields; `table` gives access to the rarer ones.
struct TensorView {
  enum Field {
    kShape,
    kType,
    kBuffer,
    kName,
    kQuantization,
    kIsVariable,
    kSparsity,
    kShapeSignature,
    kHasRank,
    kVariantTensors,
    kExternalBuffer
  };
  enum QuantizationField { kMin, kMax, kScale, kZeroPoint, kDetailsType, kDetails, kAxis };

  Vector<int32_t> shape() const { return table.GetVector<int32_t>(kShape); }
  // As shape(), with -1 for a dynamic dimension. Empty if there is none.
  Vector<int32_t> shape_signature() const { return table.GetVector<int32_t>(kShapeSignature); }
  DataType type() const { return table.Get<DataType>(kType); }
  uint32_t buffer() const { return table.Get<uint32_t>(kBuffer); }
  Name name() const { return table.GetName(kName); }
  bool is_variable() const { return table.GetBool(kIsVariable); }
  Quantization quantization() const;

  Table table;
};

struct OperatorView {
  enum Field {
    kCodeIndex,
    kInputs,
    kOutputs,
    kOptionsType,
    kOptions,
    kCustomOptions,
    kCustomOptionsFormat,
    kMutatingInputs,
    kIntermediates,
    kLargeOptionsOffset,
    kLargeOptionsSize,
    kOptions2Type,
    kOptions2
  };

  uint32_t code_index() const { return table.Get<uint32_t>(kCodeIndex); }
  // Tensor indices. -1 is an absent optional tensor.
  Vector<int32_t> inputs() const { return table.GetVector<int32_t>(kInputs); }
  Vector<int32_t> outputs() const { return table.GetVector<int32_t>(kOutputs); }
  Vector<int32_t> intermediates() const { return table.GetVector<int32_t>(kIntermediates); }
  Table options() const { return table.GetTable(kOptions); }

  Table table;
};

struct OperatorCodeView {
  enum Field { kOldCode, kCustomName, kVersion, kCode };

  // Old files have the 8-bit field alone; new ones saturate it.
  Op op() const {
    return static_cast<Op>(Max<int32_t>(table.Get<int8_t>(kOldCode), table.Get<int32_t>(kCode)));
  }
  Name custom_name() const { return table.GetName(kCustomName); }
  int32_t version() const { return table.Get<int32_t>(kVersion, 1); }

  Table table;
};

struct SubgraphView {
  enum Field { kTensors, kInputs, kOutputs, kOperators, kName };

  uint32_t tensor_count() const { return table.Count(kTensors); }
  TensorView tensor(uint32_t index) const { return {table.GetElement(kTensors, index)}; }
  uint32_t operator_count() const { return table.Count(kOperators); }
  OperatorView op(uint32_t index) const { return {table.GetElement(kOperators, index)}; }
  Vector<int32_t> inputs() const { return table.GetVector<int32_t>(kInputs); }
  Vector<int32_t> outputs() const { return table.GetVector<int32_t>(kOutputs); }
  Name name() const { return table.GetName(kName); }

  Table table;
};

// A name for a number: a signature's tensor, or a metadata entry's buffer.
struct NamedIndexView {
  enum Field { kName, kIndex };

  Name name() const { return table.GetName(kName); }
  uint32_t index() const { return table.Get<uint32_t>(kIndex); }

  Table table;
};

struct SignatureView {
  enum Field { kInputs, kOutputs, kKey, kSubgraph = 4 };

  Name key() const { return table.GetName(kKey); }
  uint32_t subgraph() const { return table.Get<uint32_t>(kSubgraph); }
  uint32_t input_count() const { return table.Count(kInputs); }
  NamedIndexView input(uint32_t index) const { return {table.GetElement(kInputs, index)}; }
  uint32_t output_count() const { return table.Count(kOutputs); }
  NamedIndexView output(uint32_t index) const { return {table.GetElement(kOutputs, index)}; }

  Table table;
};

class Model {
 public:
  enum Field {
    kVersion,
    kOperatorCodes,
    kSubgraphs,
    kDescription,
    kBuffers,
    kMetadataBuffers,
    kMetadata,
    kSignatures
  };
  enum BufferField { kBufferData, kBufferOffset, kBufferSize };

  // After success there is a subgraph, and every table, vector, buffer and index in the file is
  // in range. After a failure the model is empty.
  Status Open(Bytes file);

  Bytes file() const { return file_; }
  const Table& table() const { return root_; }
  Name description() const { return root_.GetName(kDescription); }

  uint32_t subgraph_count() const { return root_.Count(kSubgraphs); }
  SubgraphView subgraph(uint32_t index) const { return {root_.GetElement(kSubgraphs, index)}; }

  uint32_t operator_code_count() const { return root_.Count(kOperatorCodes); }
  OperatorCodeView operator_code(uint32_t index) const {
    return {root_.GetElement(kOperatorCodes, index)};
  }

  // Whether stored inside the FlatBuffer or after it.
  uint32_t buffer_count() const { return root_.Count(kBuffers); }
  Bytes buffer(uint32_t index) const;
  Bytes custom_options(const OperatorView& op) const;

  uint32_t metadata_count() const { return root_.Count(kMetadata); }
  NamedIndexView metadata(uint32_t index) const { return {root_.GetElement(kMetadata, index)}; }
  // Empty if there is no such entry.
  Bytes FindMetadata(const char* name) const;

  uint32_t signature_count() const { return root_.Count(kSignatures); }
  SignatureView signature(uint32_t index) const { return {root_.GetElement(kSignatures, index)}; }

 private:
  friend class ModelChecker;

  // The bytes that an offset field and the size field after it name. False if they leave the file.
  bool FindAppended(const Table& table, int offset_field, Bytes* bytes) const;

  Bytes file_;
  Table root_;
};

}  // namespace sprat

#endif  // SPRAT_MODEL_MODEL_H_
