#include "tests/fuzz/distort.h"

#include <algorithm>

#include "sprat/load_options.h"

namespace sprat {
namespace {

template <typename T>
T& AnyOf(std::vector<T>& items, Choices& c) {
  if (items.empty()) items.emplace_back();
  return items[c.Index(items.size())];
}

// A constant keeps as much data as its shape asks for, unless that is a lot.
void Refill(GraphTensor& tensor) {
  if (tensor.data.empty() || tensor.palette || tensor.bytes() > 1 << 14) return;
  std::vector<uint8_t> data(tensor.bytes());
  for (size_t i = 0; i < data.size(); ++i) data[i] = tensor.data.data()[i % tensor.data.size()];
  tensor.data = Blob(std::move(data));
}

void DistortShape(GraphTensor& tensor, Choices& c) {
  if (c.OneIn(4)) {
    tensor.shape.resize(c.Int(0, kMaxRank + 1), 1);
  } else {
    const int32_t size = c.OneIn(4) ? 0 : c.WildInt();
    AnyOf(tensor.shape, c) = size;
  }
  Refill(tensor);
}

void DistortQuantization(GraphQuantization& quantization, Choices& c) {
  const int kind = c.Int(0, 7);
  if (kind < 4) {
    const float scale = c.WildFloat();
    AnyOf(quantization.scales, c) = scale;
    if (kind == 3) std::ranges::fill(quantization.scales, scale);
  } else if (kind < 6) {
    const int64_t zero_point = c.WildInt();
    AnyOf(quantization.zero_points, c) = zero_point;
  } else if (kind == 6) {
    quantization.scales.resize(c.Int(0, 4), 0.5F);
    quantization.zero_points.resize(c.Int(0, 4));
  } else {
    quantization.axis = c.WildInt();
  }
}

template <typename T>
void SetElements(GraphTensor& tensor, T value, Choices& c) {
  std::vector<T> values = tensor.data.As<T>();
  AnyOf(values, c) = value;
  if (c.OneIn(3)) std::ranges::fill(values, value);
  tensor.data = Blob::Of(values);
}

void DistortData(GraphTensor& tensor, Choices& c) {
  if (tensor.type == DataType::kFloat32) return SetElements(tensor, c.WildFloat(), c);
  if (tensor.type == DataType::kInt32) return SetElements(tensor, c.WildInt(), c);
  if (tensor.type == DataType::kInt64) {
    const int64_t factor = int64_t{1} << c.Pick({0, 16, 32});
    return SetElements(tensor, c.WildInt() * factor, c);
  }
  SetElements(tensor, c.Pick<uint8_t>({0, 0x7F, 0x80, 0xFF}), c);
}

void DistortOptions(GraphOperator& op, Choices& c) {
  if (!op.custom_options.empty()) {
    std::vector<uint8_t> bytes = op.custom_options.As<uint8_t>();
    AnyOf(bytes, c) = static_cast<uint8_t>(c.WildInt());
    op.custom_options = Blob(std::move(bytes));
  }
  if (op.options.fields().empty()) return;
  const OptionField& field = op.options.fields()[c.Index(op.options.fields().size())];
  if (field.type <= OptionType::kInt64) {
    op.options.Set(field.name, int64_t{c.WildInt()});
  } else if (field.type == OptionType::kFloat) {
    op.options.Set(field.name, c.WildFloat());
  } else if (field.type == OptionType::kInt32List) {
    const int count = c.Int(0, kMaxRank + 1);
    op.options.Set(field.name, std::vector<int64_t>(count, c.WildInt()));
  }
}

void Rewire(Subgraph& subgraph, GraphOperator& op, Choices& c) {
  const int32_t any = c.Index(subgraph.tensors.size());
  switch (c.Int(0, 7)) {
    case 0:
      return op.inputs.resize(c.Index(op.inputs.size() + 2), any);
    case 1:
      return op.outputs.resize(c.Index(op.outputs.size() + 2), any);
    case 2:
      return subgraph.outputs.push_back(any);
    case 3:
      AnyOf(op.outputs, c) = any;
      return;
    case 4:
      AnyOf(op.inputs, c) = -1;
      return;
    default:
      AnyOf(op.inputs, c) = any;
  }
}

void AddOfflinePlan(Graph& graph, Choices& c) {
  std::vector<int32_t> words = {1, static_cast<int32_t>(graph.subgraphs.size()), 0};
  for (const Subgraph& subgraph : graph.subgraphs) {
    for (size_t i = 0; i < subgraph.tensors.size(); ++i, ++words[2]) {
      words.push_back(c.Pick({-1, -1, 0, 64 * c.Int(0, 64), c.WildInt()}));
    }
  }
  graph.SetMetadata(kOfflinePlanName, Blob::Of(words));
}

void DistortOnce(Graph& graph, Choices& c) {
  Subgraph& subgraph = AnyOf(graph.subgraphs, c);
  if (subgraph.tensors.empty() || subgraph.operators.empty()) return;
  const int32_t index = c.Index(subgraph.tensors.size());
  GraphTensor& tensor = subgraph.tensors[index];
  GraphOperator& op = AnyOf(subgraph.operators, c);
  const int kind = c.Int(0, 23);
  if (kind < 5) return DistortQuantization(tensor.quantization, c);
  if (kind < 9) return DistortOptions(op, c);
  if (kind < 14 && tensor.constant()) return DistortData(tensor, c);
  if (kind < 17) return DistortShape(tensor, c);
  if (kind < 19) return Rewire(subgraph, op, c);
  if (kind == 19) {
    tensor.type = static_cast<DataType>(c.Int(0, 24));
    Refill(tensor);
  } else if (kind == 20) {
    tensor.is_variable = !tensor.is_variable;
  } else if (kind == 21) {
    AddOfflinePlan(graph, c);
  } else if (tensor.constant() && !tensor.palette) {
    tensor.data = {};
    subgraph.inputs.push_back(index);
  }
}

}  // namespace

void Distort(Graph& graph, Choices& choices) {
  for (int count = choices.Pick({0, 1, 1, 2, 3}); count > 0; --count) DistortOnce(graph, choices);
}

}  // namespace sprat
