#include "sprat/kernels/reference/running_sum.h"

#include "sprat/kernels/reference/integers.h"
#include "sprat/math/fixed.h"

namespace sprat {
namespace {

struct FloatTotal {
  void Add(const TotalParams& /*params*/, const void* input, int32_t at) {
    sum += LoadElement<float>(input, at);
  }
  void Store(const TotalParams& /*params*/, void* output, int32_t at) const {
    StoreElement(output, at, sum);
  }

  float sum = 0;
};

struct IntegerTotal {
  void Add(const TotalParams& params, const void* input, int32_t at) {
    sum += static_cast<uint64_t>(LoadInteger<int64_t>(params.type, input, at));
  }
  void Store(const TotalParams& params, void* output, int32_t at) const {
    StoreInteger(params.type, output, at, static_cast<int64_t>(sum));
  }

  uint64_t sum = 0;
};

struct QuantizedTotal {
  void Add(const TotalParams& params, const void* input, int32_t at) {
    sum += LoadInteger<int32_t>(params.type, input, at) - params.input_zero_point;
  }
  void Store(const TotalParams& params, void* output, int32_t at) const {
    const int32_t scaled =
        RescaleSaturating(sum * (1 << kTotalFractionBits), params.output.multiplier);
    StoreInteger(params.type, output, at, params.output.Place(scaled));
  }

  int64_t sum = 0;
};

template <typename Total>
Code AddN(Step step) {
  const auto& params = step.params<AddNParams>();
  const Ref* inputs = step.trailing<Ref, AddNParams>();
  uint8_t* output = step.Out(params.output);
  for (int32_t at = 0; at < params.count; ++at) {
    Total total;
    for (int32_t i = 0; i < params.inputs; ++i) total.Add(params.total, step.In(inputs[i]), at);
    total.Store(params.total, output, at);
  }
  return Code::kOk;
}

template <typename Total>
Code Cumsum(Step step) {
  const CumsumParams params = step.params<CumsumParams>();
  const ReductionPlan& plan = PlanOf<CumsumParams>(step);
  const uint8_t* input = step.In(params.reduction.input);
  uint8_t* output = step.Out(params.reduction.output);
  const int32_t stride = params.reverse ? -plan.run_stride : plan.run_stride;
  const int32_t first = params.reverse ? (plan.run_length - 1) * plan.run_stride : 0;
  AxisWalk runs(plan.axes, plan.kept_rank);
  do {
    Total total;
    int32_t at = runs.offset() + first;
    for (int32_t left = plan.run_length; left > 0; --left, at += stride) {
      const Total before = total;
      total.Add(params.total, input, at);
      (params.exclusive ? before : total).Store(params.total, output, at);
    }
  } while (runs.Next());
  return Code::kOk;
}

}  // namespace

Code AddNFloat(Step step) { return AddN<FloatTotal>(step); }
Code AddNInteger(Step step) { return AddN<IntegerTotal>(step); }
Code AddNQuantized(Step step) { return AddN<QuantizedTotal>(step); }

Code CumsumFloat(Step step) { return Cumsum<FloatTotal>(step); }
Code CumsumInteger(Step step) { return Cumsum<IntegerTotal>(step); }
Code CumsumQuantized(Step step) { return Cumsum<QuantizedTotal>(step); }

}  // namespace sprat
