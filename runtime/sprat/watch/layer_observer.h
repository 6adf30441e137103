// Calls back before and after each operator runs, with its tensors:
//
//   class Printer : public sprat::LayerObserver {
//     void OnLayerEnd(const sprat::Layer& layer) override { Show(layer.index(), layer.tensor(0)); }
//   };
//
// Give it to the load as LoadOptions::observer. It adds two steps to each operator, which need a
// few hundred bytes more of arena and change no result.
#ifndef SPRAT_WATCH_LAYER_OBSERVER_H_
#define SPRAT_WATCH_LAYER_OBSERVER_H_

#include <stdint.h>

#include "sprat/observer.h"

namespace sprat {

struct LayerTensor {
  template <typename T>
  const T* As() const {
    return static_cast<const T*>(data);
  }

  // In its subgraph, where Model gives its name and quantization. -1 if absent.
  int32_t index = -1;
  DataType type = DataType::kFloat32;
  Shape shape;
  const void* data = nullptr;  // Null for a constant, a resource, and an empty or absent tensor.
  uint32_t bytes = 0;
  Ref address = {};  // Where the data lies in the memory plan.
};

// One run of an operator. Valid during the callback only.
class Layer {
 public:
  explicit Layer(Step step) : step_(step) {}

  int32_t subgraph() const;
  int32_t index() const;
  Op op() const;

  // The inputs in OnLayerBegin, and the outputs in OnLayerEnd: the one may overwrite the other.
  int tensor_count() const;
  LayerTensor tensor(int position) const;

 private:
  Step step_;
};

class LayerObserver : public Observer {
 public:
  // The operators of a branch or a loop's body run between the two calls for its IF or WHILE.
  virtual void OnLayerBegin(const Layer& /*layer*/) {}
  virtual void OnLayerEnd(const Layer& /*layer*/) {}

  // An override must call these. No virtual function is defined in a .cc file, since a class built
  // with RTTI could then not derive from one in a library built without.
  void OnOperatorBegin(OpContext& op) override { AddWatch(op, false); }
  void OnOperatorPrepared(OpContext& op, const Registration& /*chosen*/) override {
    AddWatch(op, true);
  }

 protected:
  ~LayerObserver() = default;

 private:
  void AddWatch(OpContext& op, bool is_end);
};

}  // namespace sprat

#endif  // SPRAT_WATCH_LAYER_OBSERVER_H_
