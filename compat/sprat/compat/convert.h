// From Sprat's descriptions of tensors to TFLite Micro's. Internal.
#ifndef SPRAT_COMPAT_CONVERT_H_
#define SPRAT_COMPAT_CONVERT_H_

#include "sprat/compat/types.h"
#include "sprat/model/model.h"
#include "sprat/ops/tensor.h"

namespace sprat::compat {

TfLiteType ToTfLite(DataType type);

// Null unless the model terminates the text, as every writer does.
const char* TerminatedText(const Model& model, Name text);

// How much memory Describe needs for the dimensions and quantization. `rank` is the highest that
// the description may come to hold.
size_t DescriptionBytes(const Tensor& tensor, int rank);
// `memory` is aligned for a pointer, and must last as long as the result.
TfLiteTensor Describe(const Tensor& tensor, void* memory);

inline TfLiteEvalTensor EvalView(const TfLiteTensor& tensor) {
  return {tensor.data, tensor.dims, tensor.type};
}

}  // namespace sprat::compat

#endif  // SPRAT_COMPAT_CONVERT_H_
