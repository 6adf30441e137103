// Operators of your own, and accelerators for builtin ones. The same CustomOp serves the
// interpreter and compiled models: see docs/custom-operators.md.
#ifndef SPRAT_CUSTOM_OP_H_
#define SPRAT_CUSTOM_OP_H_

#include <stddef.h>
#include <stdint.h>

#include "sprat/base/data_type.h"
#include "sprat/base/shape.h"
#include "sprat/base/status.h"
#include "sprat/model/flexbuffer.h"
#include "sprat/model/model.h"
#include "sprat/ops/registration.h"

namespace sprat {

template <typename T>
struct DataTypeOf;
#define SPRAT_DATA_TYPE_OF(type, name)                 \
  template <>                                          \
  struct DataTypeOf<type> {                            \
    static constexpr DataType kValue = DataType::name; \
  }
SPRAT_DATA_TYPE_OF(float, kFloat32);
SPRAT_DATA_TYPE_OF(double, kFloat64);
SPRAT_DATA_TYPE_OF(bool, kBool);
SPRAT_DATA_TYPE_OF(int8_t, kInt8);
SPRAT_DATA_TYPE_OF(int16_t, kInt16);
SPRAT_DATA_TYPE_OF(int32_t, kInt32);
SPRAT_DATA_TYPE_OF(int64_t, kInt64);
SPRAT_DATA_TYPE_OF(uint8_t, kUint8);
SPRAT_DATA_TYPE_OF(uint16_t, kUint16);
SPRAT_DATA_TYPE_OF(uint32_t, kUint32);
SPRAT_DATA_TYPE_OF(uint64_t, kUint64);
#undef SPRAT_DATA_TYPE_OF

// Valid until the function that asked for it returns.
struct CustomTensor {
  int32_t elements() const { return shape.elements(); }
  uint32_t bytes() const { return shape.Bytes(type); }

  // Null if the tensor is absent, has another type, or has no data yet.
  template <typename T>
  const T* Read() const {
    return type == DataTypeOf<T>::kValue ? static_cast<const T*>(data) : nullptr;
  }
  // Also null unless it is an output or a variable.
  template <typename T>
  T* Write() const {
    return writable ? const_cast<T*>(Read<T>()) : nullptr;
  }

  bool present = false;  // An optional input may be absent.
  bool constant = false;
  bool writable = false;
  DataType type = DataType::kFloat32;
  Shape shape;
  Quantization quantization;
  const void* data = nullptr;  // Before invocation, a constant's only. Aligned to at least 4.
};

// What all of an operator's functions can see.
class CustomNode {
 public:
  virtual int input_count() const = 0;
  virtual int output_count() const = 0;
  // An index out of range gives an absent tensor.
  virtual CustomTensor input(int index) const = 0;
  virtual CustomTensor output(int index) const = 0;

  // What CustomOp::init returned.
  template <typename T = void>
  T* state() const {
    return static_cast<T*>(state_);
  }
  // CustomOp::user_data.
  void* user_data() const { return user_data_; }

 protected:
  ~CustomNode() = default;

  void* state_ = nullptr;
  void* user_data_ = nullptr;
};

struct CustomOp;

// For init and prepare.
class PrepareNode : public CustomNode {
 public:
  // The operator's custom options, which the converter writes as a FlexBuffer map.
  virtual Bytes raw_options() const = 0;
  FlexValue options() const { return FlexValue::Root(raw_options()); }
  // Those of a builtin operator that this one stands in for.
  virtual Table builtin_options() const { return {}; }

  // Zeroed, aligned to 16, and kept until `free`. Null if there is no room; the load then fails.
  virtual void* AllocatePersistent(size_t bytes) = 0;
  // Memory for each invocation, aligned to 16. Returns the handle for InvokeNode::scratch.
  uint32_t RequestScratch(size_t bytes);
  // Outputs have the shapes stored in the model unless this is called. A compiled model's shapes
  // are fixed, and another gives Code::kShapeMismatch.
  virtual Code SetOutputShape(int index, const Shape& shape) = 0;

  // For `return node.Fail("...")`: the load fails with this static text.
  Code Fail(const char* text) {
    failure_ = text;
    return Code::kKernelFailed;
  }
  // For `return node.Decline()`: the resolver's next registration gets the layer.
  static Code Decline() { return Code::kUnsupported; }

 protected:
  ~PrepareNode() = default;

  // Runs init and prepare, and `free` if they fail.
  Code Start(const CustomOp& op);
  virtual bool out_of_memory() const = 0;

  uint32_t scratch_bytes_ = 0;
  const char* failure_ = nullptr;
};

class InvokeNode : public CustomNode {
 public:
  template <typename T = void>
  T* scratch(uint32_t handle) const {
    return static_cast<T*>(static_cast<void*>(scratch_ + handle));
  }

 protected:
  ~InvokeNode() = default;

  uint8_t* scratch_ = nullptr;
};

// Only `invoke` is required. Each layer of the model has its own state.
struct CustomOp {
  // Returns the layer's state, usually from AllocatePersistent.
  void* (*init)(PrepareNode& node) = nullptr;
  // Checks the tensors and asks for memory. A model is untrusted input: check all that invoke
  // needs.
  Code (*prepare)(PrepareNode& node) = nullptr;
  Code (*invoke)(InvokeNode& node) = nullptr;
  // After prepare, and at each reset of the model.
  void (*reset)(void* state) = nullptr;
  // Once for each init, also after a failure or a decline.
  void (*free)(void* state) = nullptr;
  void* user_data = nullptr;
};

bool PrepareCustom(OpContext& op);

// For a resolver. `op` must outlive the loaded model.
constexpr Registration Register(const char* name, const CustomOp& op) {
  return {Op::kCustom, name, &PrepareCustom, &op};
}

// Offers `op` the layers of a builtin operator, ahead of the registrations added before it.
constexpr Registration Register(Op code, const CustomOp& op) {
  return {code, nullptr, &PrepareCustom, &op};
}

}  // namespace sprat

#endif  // SPRAT_CUSTOM_OP_H_
