// Helpers for kernels that were written for TFLite Micro: tensors, shapes and subgraphs.
#ifndef SPRAT_COMPAT_KERNEL_UTIL_H_
#define SPRAT_COMPAT_KERNEL_UTIL_H_

#include "sprat/base/limits.h"
#include "sprat/compat/builtin_options.h"
#include "sprat/compat/context.h"

namespace tflite {

// Up to sprat::kMaxRank dimensions.
class RuntimeShape {
 public:
  static constexpr int kMaxSmallSize = sprat::kMaxRank;

  RuntimeShape() = default;
  explicit RuntimeShape(int rank, int32_t value = 0);
  template <typename Int>
  RuntimeShape(int rank, const Int* dims) : RuntimeShape(rank) {
    for (int i = 0; i < rank; ++i) dims_[i] = dims[i];
  }
  // With leading dimensions of 1.
  static RuntimeShape ExtendedShape(int rank, const RuntimeShape& shape);

  int32_t DimensionsCount() const { return rank_; }
  int32_t Dims(int axis) const { return dims_[axis]; }
  void SetDim(int axis, int32_t value) { dims_[axis] = value; }
  int32_t* DimsData() { return dims_; }
  const int32_t* DimsData() const { return dims_; }
  int FlatSize() const;
  bool operator==(const RuntimeShape& other) const;
  bool operator!=(const RuntimeShape& other) const { return !(*this == other); }

 private:
  int32_t rank_ = 0;
  int32_t dims_[kMaxSmallSize] = {};
};

inline int Offset(const RuntimeShape& shape, int batch, int row, int column, int channel) {
  return ((batch * shape.Dims(1) + row) * shape.Dims(2) + column) * shape.Dims(3) + channel;
}
inline int MatchingDim(const RuntimeShape& a, int a_axis, const RuntimeShape& b, int b_axis) {
  TFLITE_DCHECK_EQ(a.Dims(a_axis), b.Dims(b_axis));
  return a.Dims(a_axis);
}
template <typename... Shapes>
int MatchingFlatSize(const RuntimeShape& first, const Shapes&... others) {
  TFLITE_DCHECK(((first.FlatSize() == others.FlatSize()) && ...));
  return first.FlatSize();
}

enum class PaddingType : uint8_t { kNone, kSame, kValid };

// A node's tensors. Each is null, or an error, if it is absent.

inline TfLiteTensor* GetOutput(const TfLiteContext* context, const TfLiteNode* node, int index) {
  return GetMicroContext(context)->AllocateTempOutputTensor(node, index);
}
inline const TfLiteTensor* GetInput(const TfLiteContext* context, const TfLiteNode* node,
                                    int index) {
  return GetMicroContext(context)->AllocateTempInputTensor(node, index);
}
inline const TfLiteTensor* GetOptionalInputTensor(const TfLiteContext* context,
                                                  const TfLiteNode* node, int index) {
  return GetInput(context, node, index);
}
inline const TfLiteTensor* GetIntermediates(TfLiteContext* context, const TfLiteNode* node,
                                            int index) {
  return GetMicroContext(context)->AllocateTempIntermediateTensor(node, index);
}
// Also null unless it is a variable.
TfLiteTensor* GetVariableInput(TfLiteContext* context, const TfLiteNode* node, int index);
TfLiteStatus GetInputSafe(const TfLiteContext* context, const TfLiteNode* node, int index,
                          const TfLiteTensor** tensor);
TfLiteStatus GetOutputSafe(const TfLiteContext* context, const TfLiteNode* node, int index,
                           TfLiteTensor** tensor);

inline int NumInputs(const TfLiteNode* node) {
  return node->inputs != nullptr ? node->inputs->size : 0;
}
inline int NumOutputs(const TfLiteNode* node) {
  return node->outputs != nullptr ? node->outputs->size : 0;
}
inline int NumIntermediates(const TfLiteNode* node) {
  return node->intermediates != nullptr ? node->intermediates->size : 0;
}

// Shapes and sizes.

int64_t NumElements(const int* dims, int rank);
inline int64_t NumElements(const TfLiteIntArray* dims) {
  return NumElements(dims->data, dims->size);
}
inline int64_t NumElements(const TfLiteTensor* tensor) { return NumElements(tensor->dims); }
inline int ElementCount(const TfLiteIntArray& dims) { return static_cast<int>(NumElements(&dims)); }
inline int NumDimensions(const TfLiteTensor* tensor) { return tensor->dims->size; }
inline int SizeOfDimension(const TfLiteTensor* tensor, int axis) {
  return tensor->dims->data[axis];
}
inline bool IsConstantTensor(const TfLiteTensor* tensor) {
  return tensor->allocation_type == kTfLiteMmapRo;
}
inline bool IsConstantOrPersistentTensor(const TfLiteTensor* tensor) {
  return IsConstantTensor(tensor) || tensor->allocation_type == kTfLitePersistentRo;
}
inline bool IsDynamicTensor(const TfLiteTensor* tensor) {
  return tensor->allocation_type == kTfLiteDynamic;
}
inline bool HaveSameShapes(const TfLiteTensor* a, const TfLiteTensor* b) {
  return TfLiteIntArrayEqual(a->dims, b->dims) != 0;
}
RuntimeShape GetTensorShape(const TfLiteTensor* tensor);

// A packed type counts as one byte.
TfLiteStatus TfLiteTypeSizeOf(TfLiteType type, size_t* bytes);
TfLiteStatus TfLiteEvalTensorByteLength(const TfLiteEvalTensor* tensor, size_t* bytes);
size_t EvalTensorBytes(const TfLiteEvalTensor* tensor);
// Gives an output that has no dimensions those of the input of higher rank.
TfLiteStatus AllocateOutputDimensionsFromInput(TfLiteContext* context, const TfLiteTensor* first,
                                               const TfLiteTensor* second, TfLiteTensor* output);

namespace micro {

constexpr TFLMRegistration RegisterOp(decltype(TFLMRegistration::init) init,
                                      decltype(TFLMRegistration::prepare) prepare,
                                      decltype(TFLMRegistration::invoke) invoke,
                                      decltype(TFLMRegistration::free) free = nullptr,
                                      decltype(TFLMRegistration::reset) reset = nullptr) {
  return {init, free, prepare, invoke, reset};
}
constexpr TFLMInferenceRegistration RegisterOp(decltype(TFLMRegistration::invoke) invoke,
                                               decltype(TFLMRegistration::reset) reset = nullptr) {
  return {invoke, reset};
}

inline TfLiteEvalTensor* GetMutableEvalInput(const TfLiteContext* context, const TfLiteNode* node,
                                             int index) {
  return GetMicroContext(context)->GetEvalTensor(MicroContext::TensorAt(node->inputs, index));
}
inline const TfLiteEvalTensor* GetEvalInput(const TfLiteContext* context, const TfLiteNode* node,
                                            int index) {
  return GetMutableEvalInput(context, node, index);
}
inline TfLiteEvalTensor* GetEvalOutput(const TfLiteContext* context, const TfLiteNode* node,
                                       int index) {
  return GetMicroContext(context)->GetEvalTensor(MicroContext::TensorAt(node->outputs, index));
}

// All are null for an absent tensor.
template <typename T>
T* GetTensorData(TfLiteEvalTensor* tensor) {
  return tensor != nullptr ? static_cast<T*>(tensor->data.data) : nullptr;
}
template <typename T>
const T* GetTensorData(const TfLiteEvalTensor* tensor) {
  return GetTensorData<T>(const_cast<TfLiteEvalTensor*>(tensor));
}
// A compressed constant has been decoded by the time of the invocation.
template <typename T>
const T* GetTensorData(MicroContext* /*context*/, const TfLiteEvalTensor* tensor,
                       const CompressionTensorData* /*compression*/, int /*scratch*/) {
  return GetTensorData<T>(tensor);
}
template <typename T, typename... Args>
auto GetOptionalTensorData(Args... args) {
  return micro::GetTensorData<T>(args...);
}

RuntimeShape GetTensorShape(const TfLiteEvalTensor* tensor);
inline bool HaveSameShapes(const TfLiteEvalTensor* a, const TfLiteEvalTensor* b) {
  return TfLiteIntArrayEqual(a->dims, b->dims) != 0;
}
PaddingType RuntimePaddingType(TfLitePadding padding);

// Gives both views of an output one copy of its dimensions, which prepare may then change.
TfLiteStatus CreateWritableTensorDimsWithCopy(TfLiteContext* context, TfLiteTensor* tensor,
                                              TfLiteEvalTensor* view);

// Each fails unless the tensors pair up in number and in size.
TfLiteStatus CopyOpInputsToOpOutputs(TfLiteContext* context, TfLiteNode* node);
TfLiteStatus CopyOpInputsToSubgraphInputs(TfLiteContext* context, TfLiteNode* node,
                                          MicroGraph* graph, int subgraph, int first_input);
TfLiteStatus CopyOpOutputsToSubgraphInputs(TfLiteContext* context, TfLiteNode* node,
                                           MicroGraph* graph, int subgraph);
TfLiteStatus CopySubgraphOutputsToOpOutputs(TfLiteContext* context, TfLiteNode* node,
                                            MicroGraph* graph, int subgraph);

// An int4 tensor as int8, in the scratch buffer; any other tensor as it is.
TfLiteEvalTensor MakeUnpackedInt4Tensor(TfLiteContext* context, int scratch,
                                        const TfLiteEvalTensor* tensor);

// Logs the bytes as signed numbers, one to a line.
void PrintNBytes(const int8_t* data, int count, const char* prefix = nullptr);
inline void PrintNBytes(const TfLiteEvalTensor* tensor, int count, const char* prefix = nullptr) {
  PrintNBytes(tensor->data.int8, count, prefix);
}
inline void PrintNBytes(const TfLiteTensor* tensor, int count, const char* prefix = nullptr) {
  PrintNBytes(tensor->data.int8, count, prefix);
}

}  // namespace micro
}  // namespace tflite

#endif  // SPRAT_COMPAT_KERNEL_UTIL_H_
