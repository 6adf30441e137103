#include "toolkit/plan/step_calls.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

namespace sprat {
namespace {

using enum Size;

double Ratio(double a, double b) { return b > 0 ? a / b : 0; }

const TensorDescription* TensorAt(const SubgraphDescription& subgraph,
                                  const std::vector<int32_t>& list, size_t index) {
  return index < list.size() && list[index] >= 0 ? &subgraph.tensors[list[index]] : nullptr;
}

double LastDimension(const TensorDescription* tensor) {
  return tensor == nullptr || tensor->shape.empty() ? 1 : static_cast<double>(tensor->shape.back());
}

class StepSizer {
 public:
  StepSizer(const PlanStep& step, const Plan& plan, const ModelDescription& model)
      : step_(step), op_(MainOperator(step, model)) {
    for (const PlanUse& use : step.uses) {
      const PlanBuffer::Kind kind = plan.buffers[use.buffer].kind;
      if (kind == PlanBuffer::Kind::kScratch) continue;
      if (use.writes()) written_ += use.bytes;
      if (!use.writes()) (kind == PlanBuffer::Kind::kConstant ? constants_ : read_) += use.bytes;
    }
    if (op_ == nullptr) return;
    const SubgraphDescription& subgraph = model.subgraphs[step.subgraph];
    input_ = TensorAt(subgraph, op_->inputs, op_->code == Op::kTransposeConv ? 2 : 0);
    filter_ = TensorAt(subgraph, op_->inputs, 1);
    output_ = TensorAt(subgraph, op_->outputs, 0);
  }

  // A line buffer holds less than its tensor.
  void UseWholeTensors(double read, double written) {
    read_ = read;
    written_ = written;
  }

  // The call that computes `share` of the step's output, through `window` if it has one.
  KernelCall Call(const std::optional<Window>& window, double share) const {
    KernelCall call{step_.kernel.name, step_.op_name,
                    input_ != nullptr && input_->type == DataType::kFloat32};
    Workload& sizes = call.workload;
    sizes[kBytesRead] = read_ * share;
    sizes[kBytesWritten] = written_ * share;
    if (window) {
      sizes.SetWindow(*window, ChannelsPerTap(*window));
    } else {
      SetRows(sizes);
    }
    if (op_ != nullptr && output_ != nullptr) SetArithmetic(sizes);
    const double usual_constants = sizes[kChannels] * (4 * std::ceil(sizes[kDepth] / 4) + 16);
    sizes[kExtraConstantBytes] = std::max(constants_ - usual_constants, 0.0);
    sizes[kIsRectified] =
        input_ != nullptr && input_->quantization.zero_point() == INT8_MIN ? 1 : 0;
    return call;
  }

 private:
  bool IsDense() const { return step_.op == Op::kConv2d || step_.op == Op::kFullyConnected; }

  int32_t ChannelsPerTap(const Window& window) const {
    if (!IsDense()) return 1;
    const double groups =
        step_.op == Op::kConv2d ? Ratio(LastDimension(input_), LastDimension(filter_)) : 1;
    return window.input_c / std::max(static_cast<int32_t>(groups), 1);
  }

  static double Elements(double bytes, const TensorDescription* tensor) {
    return bytes / (tensor != nullptr ? std::max(ElementBytes(tensor->type), 1U) : 1);
  }

  // Sees a step without a window as rows of its innermost dimension. Bytes rather than the model's
  // shapes give the sizes, since passes may have removed channels.
  void SetRows(Workload& sizes) const {
    const double outputs = Elements(sizes[kBytesWritten], output_);
    const double inputs = Elements(sizes[kBytesRead], input_);
    sizes[kChannels] = std::min(LastDimension(output_), outputs);
    if (IsDense() && output_ != nullptr) {
      const double rows =
          Ratio(static_cast<double>(Product(output_->shape)), LastDimension(output_));
      sizes[kChannels] = Ratio(outputs, rows);
    }
    sizes[kRows] = sizes[kPixels] = Ratio(outputs, sizes[kChannels]);
    sizes[kColumns] = sizes[kFilterRows] = 1;
    sizes[kInputChannels] = IsDense() ? Ratio(inputs, sizes[kRows]) : LastDimension(input_);
    sizes[kInputPixels] = Ratio(inputs, sizes[kInputChannels]);
    sizes[kTaps] = sizes[kInsideTaps] = IsDense() ? 1 : Ratio(inputs, outputs);
    sizes[kDepth] = IsDense() ? sizes[kInputChannels] : sizes[kTaps];
    if (step_.op != Op::kFullyConnected && op_ != nullptr && op_->arithmetic.macs > 0 &&
        output_ != nullptr &&
        (step_.op != Op::kConv2d ||
         Product(filter_->shape) != filter_->shape[0] * filter_->shape[3])) {
      sizes[kDepth] = Ratio(static_cast<double>(op_->arithmetic.macs),
                            static_cast<double>(Product(output_->shape)));
    }
    sizes[kRowDepth] = sizes[kDepth];
  }

  // The operator's counts, in proportion to the outputs that this call makes.
  void SetArithmetic(Workload& sizes) const {
    const Arithmetic& whole = op_->arithmetic;
    const double outputs = sizes[kPixels] * sizes[kChannels];
    const double share =
        std::min(Ratio(outputs, static_cast<double>(Product(output_->shape))), 1.0);
    const auto scaled = [share](uint64_t count) { return share * static_cast<double>(count); };
    sizes[kMacs] = whole.macs > 0 ? outputs * sizes[kDepth] : 0;
    sizes[kMultiplies] = sizes[kMacs] + scaled(whole.multiplies - whole.macs);
    sizes[kAdds] = sizes[kMacs] + scaled(whole.adds - whole.macs);
    sizes[kNonlinear] = scaled(whole.nonlinear);
  }

  const PlanStep& step_;
  const OperatorDescription* op_;
  const TensorDescription* input_ = nullptr;
  const TensorDescription* filter_ = nullptr;
  const TensorDescription* output_ = nullptr;
  double constants_ = 0;
  double read_ = 0;
  double written_ = 0;
};

// A band's output rows, input rows and top padding.
using BandShape = std::tuple<int32_t, int32_t, int32_t>;

BandShape ShapeOf(const StreamStage& stage, const StreamSchedule::Band& band) {
  const int32_t rows = band.end - band.begin;
  const int32_t top = band.begin * stage.stride - stage.pad_top;
  const int32_t end =
      std::min<int32_t>(top + (rows - 1) * stage.stride + stage.reach, stage.input_rows);
  return {rows, end - std::max(top, 0), std::max(-top, 0)};
}

std::vector<KernelCall> BandCalls(const PlanStep& member, const StreamStage& stage, StepSizer sizer,
                                  const std::map<BandShape, int>& bands) {
  double read = 0;
  for (int i = 0; i < stage.input_count; ++i) {
    read += 1.0 * stage.inputs[i].row_bytes * stage.input_rows;
  }
  sizer.UseWholeTensors(read, 1.0 * stage.row_bytes * stage.rows);
  std::vector<KernelCall> calls;
  for (const auto& [shape, times] : bands) {
    std::optional<Window> window = member.window();
    if (window) std::tie(window->output_h, window->input_h, window->pad_top) = shape;
    calls.push_back(sizer.Call(window, Ratio(std::get<0>(shape), stage.rows)));
    calls.back().times = times;
  }
  return calls;
}

}  // namespace

const OperatorDescription* MainOperator(const PlanStep& step, const ModelDescription& model) {
  const std::vector<OperatorDescription>& operators = model.subgraphs[step.subgraph].operators;
  for (const int32_t index : step.operators) {
    if (operators[index].code == step.op) return &operators[index];
  }
  return step.operators.empty() ? nullptr : &operators[step.operators[0]];
}

KernelCall CallOf(const PlanStep& step, const Plan& plan, const ModelDescription& model) {
  return StepSizer(step, plan, model).Call(step.window(), 1);
}

StreamCalls CallsOfStream(const PlanStep& stream, const Plan& plan, const ModelDescription& model) {
  const StreamParams params = {stream.stages.data(), static_cast<int32_t>(stream.stages.size())};
  std::vector<std::map<BandShape, int>> bands(stream.stages.size());
  std::vector<int32_t> first_rows(stream.stages.size());
  // For the driver, rows are bands, pixels are slides of a line buffer, and depth is the stages.
  StreamCalls calls{.driver = {stream.kernel.name}};
  Workload& driver = calls.driver.workload;
  driver[kDepth] = params.count;
  StreamSchedule schedule(params);
  for (StreamSchedule::Band band = {}; schedule.Next(&band); schedule.Finish(band)) {
    const StreamStage& stage = stream.stages[band.stage];
    ++bands[band.stage][ShapeOf(stage, band)];
    driver[kRows] += 1;
    driver[kBytesRead] += 4 * stage.params_words;
    if (band.end - first_rows[band.stage] <= stage.capacity) continue;
    first_rows[band.stage] = schedule.FirstKept(band.stage);
    driver[kPixels] += 1;
    driver[kBytesWritten] += 1.0 * stage.row_bytes * (band.begin - first_rows[band.stage]);
  }
  for (size_t i = 0; i < bands.size(); ++i) {
    const PlanStep& member = stream.members[i];
    calls.members.push_back(BandCalls(member, stream.stages[i], {member, plan, model}, bands[i]));
  }
  return calls;
}

}  // namespace sprat
