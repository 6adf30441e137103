#include "sprat/compat/kernel_util.h"

namespace tflite {
namespace {

template <typename Tensor>
RuntimeShape ShapeOf(const Tensor* tensor) {
  if (tensor == nullptr || tensor->dims == nullptr) return {};
  return {tensor->dims->size, tensor->dims->data};
}

// With room for the highest rank. Null on failure.
TfLiteIntArray* CopyDims(TfLiteContext* context, const TfLiteIntArray* dims) {
  void* copy = context->AllocatePersistentBuffer(
      context, TfLiteIntArrayGetSizeInBytes(sprat::Max(dims->size, sprat::kMaxRank)));
  if (copy != nullptr) memcpy(copy, dims, TfLiteIntArrayGetSizeInBytes(dims->size));
  return static_cast<TfLiteIntArray*>(copy);
}

// `from` and `to` give a tensor for each position.
template <typename From, typename To>
TfLiteStatus CopyEach(int from_count, From from, int to_count, To to) {
  TF_LITE_ENSURE_MSG(nullptr, from_count == to_count, "cannot copy %d tensors to %d", from_count,
                     to_count);
  for (int i = 0; i < to_count; ++i) {
    const TfLiteEvalTensor* source = from(i);
    TfLiteEvalTensor* target = to(i);
    size_t bytes = 0;
    TF_LITE_ENSURE_STATUS(TfLiteEvalTensorByteLength(source, &bytes));
    TF_LITE_ENSURE_MSG(nullptr, target != nullptr && bytes == EvalTensorBytes(target),
                       "cannot copy tensor %d: the sizes differ", i);
    if (bytes != 0) memmove(target->data.data, source->data.data, bytes);
  }
  return kTfLiteOk;
}

auto InputsOf(TfLiteContext* context, TfLiteNode* node, int first = 0) {
  return [=](int i) { return micro::GetEvalInput(context, node, first + i); };
}

auto OutputsOf(TfLiteContext* context, TfLiteNode* node) {
  return [=](int i) { return micro::GetEvalOutput(context, node, i); };
}

template <typename From>
TfLiteStatus CopyToSubgraph(int count, From from, MicroGraph* graph, int subgraph) {
  return CopyEach(count, from, static_cast<int>(graph->NumSubgraphInputs(subgraph)),
                  [=](int i) { return graph->GetSubgraphInput(subgraph, i); });
}

}  // namespace

RuntimeShape::RuntimeShape(int rank, int32_t value) : rank_(rank) {
  TFLITE_CHECK(rank >= 0 && rank <= kMaxSmallSize);
  for (int i = 0; i < rank; ++i) dims_[i] = value;
}

RuntimeShape RuntimeShape::ExtendedShape(int rank, const RuntimeShape& shape) {
  TFLITE_CHECK_GE(rank, shape.rank_);
  RuntimeShape extended(rank, 1);
  for (int i = 0; i < shape.rank_; ++i) extended.dims_[rank - shape.rank_ + i] = shape.dims_[i];
  return extended;
}

int RuntimeShape::FlatSize() const {
  int size = 1;
  for (int i = 0; i < rank_; ++i) size *= dims_[i];
  return size;
}

bool RuntimeShape::operator==(const RuntimeShape& other) const {
  return rank_ == other.rank_ &&
         memcmp(dims_, other.dims_, sizeof(int32_t) * static_cast<size_t>(rank_)) == 0;
}

TfLiteTensor* GetVariableInput(TfLiteContext* context, const TfLiteNode* node, int index) {
  TfLiteTensor* tensor = GetMicroContext(context)->AllocateTempInputTensor(node, index);
  return tensor != nullptr && tensor->is_variable ? tensor : nullptr;
}

TfLiteStatus GetInputSafe(const TfLiteContext* context, const TfLiteNode* node, int index,
                          const TfLiteTensor** tensor) {
  *tensor = GetInput(context, node, index);
  TF_LITE_ENSURE_MSG(context, *tensor != nullptr, "the operator has no input %d", index);
  return kTfLiteOk;
}

TfLiteStatus GetOutputSafe(const TfLiteContext* context, const TfLiteNode* node, int index,
                           TfLiteTensor** tensor) {
  *tensor = GetOutput(context, node, index);
  TF_LITE_ENSURE_MSG(context, *tensor != nullptr, "the operator has no output %d", index);
  return kTfLiteOk;
}

int64_t NumElements(const int* dims, int rank) {
  int64_t product = 1;
  while (rank-- > 0) product *= dims[rank];
  return product;
}

RuntimeShape GetTensorShape(const TfLiteTensor* tensor) { return ShapeOf(tensor); }

TfLiteStatus TfLiteTypeSizeOf(TfLiteType type, size_t* bytes) {
  *bytes = static_cast<size_t>(TfLiteTypeGetSizeBits(type) + 7) / 8;
  return *bytes != 0 ? kTfLiteOk : kTfLiteError;
}

TfLiteStatus TfLiteEvalTensorByteLength(const TfLiteEvalTensor* tensor, size_t* bytes) {
  const int bits = tensor != nullptr ? TfLiteTypeGetSizeBits(tensor->type) : 0;
  TF_LITE_ENSURE_MSG(nullptr, bits != 0, "the tensor is absent, or its type has no fixed size");
  const int64_t elements = tensor->dims != nullptr ? NumElements(tensor->dims) : 1;
  *bytes = static_cast<size_t>((elements * bits + 7) / 8);
  return kTfLiteOk;
}

size_t EvalTensorBytes(const TfLiteEvalTensor* tensor) {
  size_t bytes = 0;
  return TfLiteEvalTensorByteLength(tensor, &bytes) == kTfLiteOk ? bytes : 0;
}

TfLiteStatus AllocateOutputDimensionsFromInput(TfLiteContext* context, const TfLiteTensor* first,
                                               const TfLiteTensor* second, TfLiteTensor* output) {
  TF_LITE_ENSURE(context, output->dims == nullptr || output->dims->size == 0);
  const TfLiteTensor* larger = NumDimensions(first) > NumDimensions(second) ? first : second;
  const TfLiteEvalTensor view = {{}, CopyDims(context, larger->dims), output->type};
  TF_LITE_ENSURE(context, view.dims != nullptr);
  output->dims = view.dims;
  return TfLiteEvalTensorByteLength(&view, &output->bytes);
}

namespace micro {

RuntimeShape GetTensorShape(const TfLiteEvalTensor* tensor) { return ShapeOf(tensor); }

PaddingType RuntimePaddingType(TfLitePadding padding) {
  if (padding == kTfLitePaddingSame) return PaddingType::kSame;
  return padding == kTfLitePaddingValid ? PaddingType::kValid : PaddingType::kNone;
}

TfLiteStatus CreateWritableTensorDimsWithCopy(TfLiteContext* context, TfLiteTensor* tensor,
                                              TfLiteEvalTensor* view) {
  TF_LITE_ENSURE(context, tensor != nullptr && view != nullptr);
  TfLiteIntArray* copy = CopyDims(context, tensor->dims);
  TF_LITE_ENSURE(context, copy != nullptr);
  tensor->dims = view->dims = copy;
  return kTfLiteOk;
}

TfLiteStatus CopyOpInputsToOpOutputs(TfLiteContext* context, TfLiteNode* node) {
  return CopyEach(NumInputs(node), InputsOf(context, node), NumOutputs(node),
                  OutputsOf(context, node));
}

TfLiteStatus CopyOpInputsToSubgraphInputs(TfLiteContext* context, TfLiteNode* node,
                                          MicroGraph* graph, int subgraph, int first_input) {
  return CopyToSubgraph(NumInputs(node) - first_input, InputsOf(context, node, first_input), graph,
                        subgraph);
}

TfLiteStatus CopyOpOutputsToSubgraphInputs(TfLiteContext* context, TfLiteNode* node,
                                           MicroGraph* graph, int subgraph) {
  return CopyToSubgraph(NumOutputs(node), OutputsOf(context, node), graph, subgraph);
}

TfLiteStatus CopySubgraphOutputsToOpOutputs(TfLiteContext* context, TfLiteNode* node,
                                            MicroGraph* graph, int subgraph) {
  return CopyEach(
      static_cast<int>(graph->NumSubgraphOutputs(subgraph)),
      [=](int i) { return graph->GetSubgraphOutput(subgraph, i); }, NumOutputs(node),
      OutputsOf(context, node));
}

TfLiteEvalTensor MakeUnpackedInt4Tensor(TfLiteContext* context, int scratch,
                                        const TfLiteEvalTensor* tensor) {
  if (tensor->type != kTfLiteInt4) return *tensor;
  const TfLiteEvalTensor wide = {
      {context->GetScratchBuffer(context, scratch)}, tensor->dims, kTfLiteInt8};
  const int count = wide.data.data != nullptr ? ElementCount(*tensor->dims) : 0;
  for (int i = 0; i < count; ++i) {
    const int nibble = tensor->data.uint8[i / 2] >> (i % 2 * 4) & 15;
    wide.data.int8[i] = static_cast<int8_t>((nibble ^ 8) - 8);
  }
  return wide;
}

void PrintNBytes(const int8_t* data, int count, const char* prefix) {
  if (prefix != nullptr) MicroPrintf("%s", prefix);
  for (int i = 0; i < count; ++i) MicroPrintf("%d", data[i]);
}

}  // namespace micro
}  // namespace tflite
