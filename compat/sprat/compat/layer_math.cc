#include "sprat/compat/layer_math.h"

#include <float.h>

#include "sprat/ops/quantization.h"

namespace tflite {
namespace {

bool IsClamp(TfLiteFusedActivation activation) {
  return activation >= kTfLiteActRelu && activation <= kTfLiteActRelu6;
}

// Both sides together.
int TotalPadding(int size, int output_size, int filter, int stride, int dilation) {
  return sprat::Max(0, (output_size - 1) * stride + (filter - 1) * dilation + 1 - size);
}

}  // namespace

void QuantizeMultiplier(double real, int32_t* multiplier, int* shift) {
  const sprat::Multiplier nearest = sprat::QuantizeMultiplier(real);
  *multiplier = nearest.value;
  *shift = nearest.shift;
}

void CalculateActivationRange(TfLiteFusedActivation activation, float* min, float* max) {
  const sprat::FloatRange range = sprat::RealRange(
      IsClamp(activation) ? static_cast<sprat::Activation>(activation) : sprat::Activation::kNone);
  *min = sprat::Max(range.min, -FLT_MAX);
  *max = sprat::Min(range.max, FLT_MAX);
}

void CalculateActivationRange(TfLiteFusedActivation activation, int32_t* min, int32_t* max) {
  float low = 0;
  float high = 0;
  CalculateActivationRange(activation, &low, &high);
  *min = sprat::RoundToInt(low);
  *max = sprat::RoundToInt(high);
}

TfLiteStatus CalculateActivationRangeQuantized(TfLiteContext* context,
                                               TfLiteFusedActivation activation,
                                               TfLiteTensor* output, int32_t* min, int32_t* max) {
  const TfLiteType type = output->type;
  TF_LITE_ENSURE(context, type == kTfLiteInt8 || type == kTfLiteUInt8 || type == kTfLiteInt16);
  TF_LITE_ENSURE(context, !IsClamp(activation) || output->params.scale > 0);
  const int64_t zero_point = output->params.zero_point;
  sprat::Tensor tensor;
  tensor.type = type == kTfLiteInt8    ? sprat::DataType::kInt8
                : type == kTfLiteUInt8 ? sprat::DataType::kUint8
                                       : sprat::DataType::kInt16;
  tensor.quantization = {{&output->params.scale, 1}, {&zero_point, 1}};
  const sprat::IntRange range =
      IsClamp(activation)
          ? sprat::QuantizedRange(static_cast<sprat::Activation>(activation), tensor)
          : sprat::RangeOf(tensor.type);
  *min = range.min;
  *max = range.max;
  return kTfLiteOk;
}

TfLiteStatus GetQuantizedConvolutionMultipler(TfLiteContext* context, const TfLiteTensor* input,
                                              const TfLiteTensor* filter, TfLiteTensor* output,
                                              double* multiplier) {
  const float product = input->params.scale * filter->params.scale;
  TF_LITE_ENSURE(context, product >= 0 && output->params.scale > 0);
  *multiplier = static_cast<double>(product) / static_cast<double>(output->params.scale);
  return kTfLiteOk;
}

TfLiteStatus PopulateConvolutionQuantizationParams(
    TfLiteContext* context, const TfLiteTensor* input, const TfLiteTensor* filter,
    const TfLiteTensor* /*bias*/, TfLiteTensor* output, TfLiteFusedActivation activation,
    int32_t* multiplier, int* shift, int32_t* min, int32_t* max, int32_t* channel_multipliers,
    int32_t* channel_shifts, int channels) {
  const auto* weights = static_cast<const TfLiteAffineQuantization*>(filter->quantization.params);
  TF_LITE_ENSURE(context, weights != nullptr && output->params.scale > 0);
  const TfLiteFloatArray& scales = *weights->scale;
  if (channels < 0) channels = scales.size;
  TF_LITE_ENSURE(context, scales.size == 1 || scales.size == channels);
  for (int c = 0; c < channels; ++c) {
    const sprat::Multiplier nearest =
        sprat::QuantizeMultiplier(static_cast<double>(input->params.scale) *
                                  static_cast<double>(scales.data[c % scales.size]) /
                                  static_cast<double>(output->params.scale));
    channel_multipliers[c] = nearest.value;
    channel_shifts[c] = nearest.shift;
  }
  if (input->type == kTfLiteUInt8) {
    double real = 0;
    TF_LITE_ENSURE_STATUS(GetQuantizedConvolutionMultipler(context, input, filter, output, &real));
    QuantizeMultiplier(real, multiplier, shift);
    *shift = -*shift;
  }
  return CalculateActivationRangeQuantized(context, activation, output, min, max);
}

int ComputeOutSize(TfLitePadding padding, int size, int filter, int stride, int dilation) {
  if (stride <= 0 || padding == kTfLitePaddingUnknown) return 0;
  const int positions = padding == kTfLitePaddingSame ? size : size - (filter - 1) * dilation;
  return sprat::DivideRoundingUp(sprat::Max(positions, 0), stride);
}

TfLitePaddingValues ComputePaddingHeightWidth(int stride_height, int stride_width,
                                              int dilation_height, int dilation_width, int height,
                                              int width, int filter_height, int filter_width,
                                              TfLitePadding padding, int* output_height,
                                              int* output_width) {
  *output_height = ComputeOutSize(padding, height, filter_height, stride_height, dilation_height);
  *output_width = ComputeOutSize(padding, width, filter_width, stride_width, dilation_width);
  const int rows =
      TotalPadding(height, *output_height, filter_height, stride_height, dilation_height);
  const int columns =
      TotalPadding(width, *output_width, filter_width, stride_width, dilation_width);
  return {columns / 2, rows / 2, columns % 2, rows % 2};
}

}  // namespace tflite
