#ifndef SPRAT_OPS_TENSOR_H_
#define SPRAT_OPS_TENSOR_H_

#include <stdint.h>

#include "sprat/base/data_type.h"
#include "sprat/base/shape.h"
#include "sprat/model/model.h"

namespace sprat {

// A tensor as an operator's prepare sees it. It is a snapshot, valid during the load only.
struct Tensor {
  // False for an absent optional tensor.
  bool present() const { return record != 0; }
  // Stored in the model, or computed at load. Only then may prepare read `data`.
  bool constant() const { return data != nullptr; }

  int32_t rank() const { return shape.rank; }
  int32_t elements() const { return shape.elements(); }
  uint32_t bytes() const { return shape.Bytes(type); }

  // Has been checked only after OpContext::ExpectQuantized.
  float scale() const { return quantization.scale(); }
  int32_t zero_point() const { return quantization.zero_point(); }

  template <typename T>
  T At(int32_t element) const {
    return LoadUnaligned<T>(data, static_cast<size_t>(element));
  }
  // An element of a constant int32 or int64 tensor, saturated to 32 bits.
  int32_t IndexAt(int32_t element) const {
    if (type == DataType::kInt32) return At<int32_t>(element);
    return static_cast<int32_t>(Clamp<int64_t>(At<int64_t>(element), INT32_MIN, INT32_MAX));
  }

  DataType type = DataType::kFloat32;
  bool variable = false;  // Keeps its value from one invocation to the next.
  int32_t index = -1;     // In its subgraph; -1 for an absent tensor or a temporary.
  Shape shape;            // Always satisfies Shape::Fits.
  Quantization quantization;
  const void* data = nullptr;  // At least bytes() long, and aligned to 4.
  uint32_t record = 0;         // The loader's handle.
};

}  // namespace sprat

#endif  // SPRAT_OPS_TENSOR_H_
