#include "compiler/import/fold_qdq.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "compiler/graph/builder.h"
#include "compiler/graph/encode.h"
#include "compiler/passes/integer_forms.h"

namespace sprat {
namespace {

// The scales that a dequantized constant remembers, if symmetric int8 holds it exactly by them.
// Otherwise those that its largest weights give.
GraphQuantization WeightEncoding(const GraphTensor& weights, int32_t axis) {
  const int64_t filters = weights.shape[axis];
  const int64_t run = axis == 0 ? weights.elements() / filters : 1;
  const std::vector<float> values = weights.data.As<float>();
  GraphQuantization encoding{std::vector<float>(filters, 1e-12F), std::vector<int64_t>(filters),
                             axis};
  bool exact = !weights.quantization.scales.empty();
  for (int64_t i = 0; i < weights.elements(); ++i) {
    const int64_t filter = i / run % filters;
    encoding.scales[filter] = std::max(encoding.scales[filter], std::abs(values[i]) / INT8_MAX);
    const float steps = exact ? values[i] / weights.quantization.scale(filter) : 0;
    exact =
        exact && std::abs(steps - std::round(steps)) < 1e-3F && steps > -128.5F && steps < 127.5F;
  }
  for (int64_t f = 0; exact && f < filters; ++f) encoding.scales[f] = weights.quantization.scale(f);
  return encoding;
}

class QdqFolder {
 public:
  explicit QdqFolder(Subgraph& subgraph) : before_(subgraph), old_(before_), new_(subgraph) {}

  void Run() {
    FindTargets();
    new_.subgraph().operators.clear();
    for (GraphOperator op : before_.operators) {
      if (op.code == Op::kDequantize && IsInt8(op.inputs[0])) {
        integers_[op.outputs[0]] = op.inputs[0];
      }
      if (op.code == Op::kQuantize && integers_.contains(op.inputs[0])) {
        op.inputs[0] = integers_[op.inputs[0]];
        if (IsInt8(op.outputs[0]) &&
            StoredEncoding(op.inputs[0]).Matches(StoredEncoding(op.outputs[0]))) {
          new_.ReshapeInto(op.inputs[0], op.outputs[0]);
        } else {
          new_.subgraph().operators.push_back(std::move(op));
        }
      } else if (!AddInteger(op)) {
        new_.subgraph().operators.push_back(std::move(op));
      }
    }
    for (GraphTensor& tensor : new_.subgraph().tensors) {
      if (tensor.type == DataType::kFloat32) tensor.quantization = {};
    }
  }

 private:
  bool IsInt8(int32_t tensor) const { return new_.tensor(tensor).type == DataType::kInt8; }
  GraphQuantization StoredEncoding(int32_t tensor) const {
    return new_.tensor(tensor).quantization;
  }

  // A result's encoding may be given further on, past operators that move or clamp it.
  void FindTargets() {
    for (auto op = before_.operators.rbegin(); op != before_.operators.rend(); ++op) {
      const std::vector<int32_t> inputs = FloatActivations(old_, op->inputs);
      if (inputs.size() != 1 || old_.ReaderCount(inputs[0]) != 1 || op->outputs.size() != 1) {
        continue;
      }
      const bool passes_on = op->code == Op::kRelu ||
                             (IntegerRuleOf(old_, *op).scaling == OutputScaling::kSame &&
                              op->code != Op::kAveragePool2d && op->code != Op::kResizeBilinear);
      if (op->code == Op::kQuantize && IsInt8(op->outputs[0])) {
        targets_[inputs[0]] = StoredEncoding(op->outputs[0]);
      }
      if (passes_on && targets_.contains(op->outputs[0])) {
        targets_[inputs[0]] = targets_[op->outputs[0]];
      }
    }
  }

  int32_t AsInteger(int32_t tensor, const GraphQuantization* wanted) {
    const GraphTensor real = old_.tensor(tensor);
    if (real.constant()) {
      return new_.AddTensor(
          RoundConstant(real, DataType::kInt8,
                        wanted != nullptr ? *wanted : EncodingOf(RangeOfConstant(real), 8)));
    }
    const int32_t integer = integers_.at(tensor);
    if (wanted == nullptr || StoredEncoding(integer).Matches(*wanted)) return integer;
    return new_.Add(Op::kQuantize, {integer}, {DataType::kInt8, real.shape, *wanted});
  }

  void ConvertLayer(GraphOperator& op, LayerOperands operands) {
    const int32_t input = op.inputs[operands.input] = integers_.at(op.inputs[operands.input]);
    const GraphTensor& weights = old_.Input(op, operands.weights);
    GraphQuantization encoding = WeightEncoding(weights, op.code == Op::kDepthwiseConv2d ? 3 : 0);
    op.inputs[operands.weights] = new_.AddTensor(RoundConstant(weights, DataType::kInt8, encoding));
    if (op.input(operands.bias) < 0) return;
    encoding.axis = 0;
    for (float& scale : encoding.scales) scale *= StoredEncoding(input).scale();
    op.inputs[operands.bias] =
        new_.AddTensor(RoundConstant(old_.Input(op, operands.bias), DataType::kInt32, encoding));
  }

  bool AddInteger(GraphOperator op) {
    const IntegerRule form = IntegerRuleOf(old_, op);
    const std::vector<int32_t> inputs = FloatActivations(old_, op.inputs);
    // The integer form of NEG is another operator.
    if (form.scaling == OutputScaling::kNone || op.code == Op::kNeg ||
        FloatActivations(old_, op.outputs).size() != 1 ||
        !std::ranges::all_of(inputs, [&](int32_t input) { return integers_.contains(input); })) {
      return false;
    }
    const int32_t output = op.outputs[0];
    const bool passes_on = form.scaling == OutputScaling::kSame;
    // Another operand, or padding other than zero, may lie outside the input's range.
    const bool widens = std::ranges::count_if(op.inputs, [&](int32_t input) {
                          return input >= 0 && old_.tensor(input).type == DataType::kFloat32;
                        }) > 1;
    GraphQuantization encoding = StoredEncoding(integers_.at(inputs[0]));
    if (form.scaling == OutputScaling::kFixed) {
      encoding = {{form.scale}, {form.zero_point}};
    } else if (!passes_on || widens) {
      if (!targets_.contains(output)) return false;
      encoding = targets_[output];
    }
    if (const std::optional<LayerOperands> operands = OperandsOf(op)) {
      ConvertLayer(op, *operands);
    } else {
      for (int32_t& input : op.inputs) {
        if (input >= 0 && old_.tensor(input).type == DataType::kFloat32) {
          input = AsInteger(input, passes_on ? &encoding : nullptr);
        }
      }
    }
    const GraphTensor& real = old_.tensor(output);
    integers_[output] = op.outputs[0] =
        new_.AddTensor({DataType::kInt8, real.shape, encoding, real.name});
    new_.subgraph().operators.push_back(std::move(op));
    new_.AddOperator(Op::kDequantize, {integers_[output]}, {output});
    return true;
  }

  Subgraph before_;
  const Editor old_;
  GraphBuilder new_;                     // The old tensors keep their numbers in it.
  std::map<int32_t, int32_t> integers_;  // For a float tensor, an int8 one that equals it.
  std::map<int32_t, GraphQuantization>
      targets_;  // What a float tensor is going to be quantized to.
};

}  // namespace

void FoldQdq(Subgraph& subgraph) { QdqFolder(subgraph).Run(); }

}  // namespace sprat
