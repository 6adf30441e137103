// Builds a model in a few lines, so that a test shows it beside the expected result:
//
//   ModelBuilder m;
//   const int x = m.Input({DataType::kInt8, {1, 8, 8, 3}, Quantized(0.05F, -3)});
//   const int y = m.Conv(x, {.filters = 4, .height = 3, .width = 3});
//   m.Output(m.Add(Op::kSoftmax, {y}, m.Like(y, Quantized(1.0F / 256, -128)), {{"beta", 1.0F}}));
//   const std::vector<uint8_t> model = m.Build();
//
// Tensors are named by their index in the current subgraph. Nothing is checked, so a test can build
// a model that is wrong; for anything rarer, edit graph().
#ifndef TESTS_SUPPORT_MODEL_BUILDER_H_
#define TESTS_SUPPORT_MODEL_BUILDER_H_

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "compiler/graph/graph.h"
#include "tests/support/random.h"

namespace sprat {

inline GraphQuantization Quantized(float scale, int64_t zero_point = 0) {
  return {{scale}, {zero_point}};
}

// Options by name: {{"padding", "VALID"}, {"stride_w", 2}}.
using OptionList = std::vector<std::pair<std::string, OptionValue>>;

// A convolution, pooling or fully connected layer. Each takes the fields that apply to it.
struct LayerSpec {
  int filters = 1;  // For a depthwise layer, the depth multiplier.
  int height = 1;
  int width = 1;
  int stride = 1;
  int dilation = 1;
  std::string padding = "SAME";
  std::string activation = "NONE";
  bool bias = true;
  bool per_channel = true;
};

class ModelBuilder {
 public:
  // The seed decides the weights and quantization that the builder makes up.
  explicit ModelBuilder(uint32_t seed = 1) : random_(seed) { graph_.subgraphs.resize(1); }

  // Tensors. Those without a name get one.

  int AddTensor(GraphTensor tensor);
  int Input(GraphTensor tensor);
  void Output(int tensor) { subgraph().outputs.push_back(tensor); }
  template <typename T>
  int Constant(GraphTensor tensor, const std::vector<T>& values) {
    tensor.data = Blob::Of(values);
    return AddTensor(std::move(tensor));
  }
  int RandomConstant(GraphTensor tensor);
  // An int32 constant; a vector unless a shape is given.
  int Ints(const std::vector<int32_t>& values, std::vector<int32_t> shape = {-1});
  int Scalar(int32_t value) { return Ints({value}, {}); }

  // The type, shape and quantization of a tensor, to describe another.
  GraphTensor Like(int tensor) const;
  GraphTensor Like(int tensor, GraphQuantization quantization) const;
  GraphTensor Reshaped(int tensor, std::vector<int32_t> shape) const;

  // Operators. Those that return an int return their output.

  int Add(Op op, std::vector<int32_t> inputs, GraphTensor output, const OptionList& options = {});
  // For any number of outputs, which the caller has added.
  GraphOperator& AddOperator(Op op, std::vector<int32_t> inputs, std::vector<int32_t> outputs,
                             const OptionList& options = {});

  // For float32, int8 and int16 inputs, with random weights, and scales that seldom saturate.
  int Conv(int input, const LayerSpec& spec);
  int Depthwise(int input, const LayerSpec& spec);
  int FullyConnected(int input, const LayerSpec& spec);
  int Pool(Op op, int input, const LayerSpec& spec);

  int Reshape(int input, const std::vector<int32_t>& shape);
  int Concatenate(const std::vector<int32_t>& inputs, int axis);
  // Before and after, for each axis.
  int Pad(int input, const std::vector<int32_t>& amounts);
  // A STRIDED_SLICE that keeps [begin, end) of one axis.
  int Slice(int input, int axis, int begin, int end);

  int VariableHandle(const std::string& name);
  int ReadVariable(int handle, GraphTensor value) {
    return Add(Op::kReadVariable, {handle}, std::move(value));
  }
  void AssignVariable(int handle, int value) {
    AddOperator(Op::kAssignVariable, {handle, value}, {});
  }

  // Subgraphs. Building starts in subgraph 0.

  // Makes a new one current, and returns its index.
  int AddSubgraph();
  void SelectSubgraph(int index) { current_ = index; }

  Graph& graph() { return graph_; }
  Subgraph& subgraph() { return graph_.subgraphs[current_]; }
  GraphTensor& tensor(int index) { return subgraph().tensors[index]; }
  // The operator of the current subgraph that writes the tensor.
  GraphOperator& Producer(int tensor);
  Random& random() { return random_; }

  std::vector<uint8_t> Build() const { return WriteGraph(graph_); }

 private:
  struct WeightedLayer {
    Op op;
    std::vector<int32_t> filter_shape;
    int channel_axis;
    std::vector<int32_t> output_shape;
    OptionList options;
  };

  int AddWeightedLayer(int input, const LayerSpec& spec, const WeightedLayer& layer);

  Graph graph_;
  int current_ = 0;
  Random random_;
};

}  // namespace sprat

#endif  // TESTS_SUPPORT_MODEL_BUILDER_H_
