#include "sprat/watch/layer_observer.h"

#include "sprat/base/config.h"

namespace sprat {
namespace {

// A Watched follows for each tensor.
struct WatchParams {
  PointerSlot<LayerObserver*> observer;
  int32_t subgraph;
  int32_t index;
  Op op;
  int32_t count;
  uint32_t is_end;
};

struct Watched {
  Ref data;
  int32_t index;
  DataType type;
  Shape shape;
};

Code WatchLayer(Step step) {
  const auto& params = step.params<WatchParams>();
  if (params.is_end != 0) {
    params.observer.get()->OnLayerEnd(Layer(step));
  } else {
    params.observer.get()->OnLayerBegin(Layer(step));
  }
  return Code::kOk;
}

}  // namespace

SPRAT_COLD void LayerObserver::AddWatch(OpContext& op, bool is_end) {
  const int count = is_end ? op.output_count() : op.input_count();
  // It has no name, so that a list of an operator's kernels leaves it out.
  auto* params = op.AddStep<WatchParams>({&WatchLayer, nullptr}, count * sizeof(Watched));
  if (params == nullptr) return;
  *params = {{}, op.subgraph_index(), op.index(), op.code(), count, is_end ? 1U : 0U};
  params->observer.set(this);
  auto* watched = reinterpret_cast<Watched*>(params + 1);
  for (int i = 0; i < count; ++i) {
    const Tensor tensor = is_end ? op.Output(i) : op.Input(i);
    watched[i] = {{}, tensor.index, tensor.type, tensor.shape};
    if (tensor.present() && !tensor.constant() && tensor.type != DataType::kResource &&
        tensor.bytes() != 0) {
      op.Read(tensor, &watched[i].data);
    }
  }
}

int32_t Layer::subgraph() const { return step_.params<WatchParams>().subgraph; }
int32_t Layer::index() const { return step_.params<WatchParams>().index; }
Op Layer::op() const { return step_.params<WatchParams>().op; }
int Layer::tensor_count() const { return static_cast<int>(step_.params<WatchParams>().count); }

LayerTensor Layer::tensor(int position) const {
  if (position < 0 || position >= tensor_count()) return {};
  const Watched& watched = step_.trailing<Watched, WatchParams>()[position];
  const uint32_t bytes = watched.data.present() ? watched.shape.Bytes(watched.type) : 0;
  return {watched.index, watched.type, watched.shape, step_.OptionalIn(watched.data),
          bytes,         watched.data};
}

}  // namespace sprat
