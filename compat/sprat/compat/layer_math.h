// The quantization and padding arithmetic that custom kernels borrow, from Sprat's own.
#ifndef SPRAT_COMPAT_LAYER_MATH_H_
#define SPRAT_COMPAT_LAYER_MATH_H_

#include "sprat/compat/kernel_util.h"
#include "sprat/kernels/fixed_point.h"

namespace tflite {

void QuantizeMultiplier(double real, int32_t* multiplier, int* shift);
inline int32_t MultiplyByQuantizedMultiplier(int32_t x, int32_t multiplier, int shift) {
  return sprat::Rescale(x, {multiplier, shift});
}
inline int32_t MultiplyByQuantizedMultiplier(int64_t x, int32_t multiplier, int shift) {
  return sprat::RescaleWide(x, {multiplier, shift});
}

void CalculateActivationRange(TfLiteFusedActivation activation, float* min, float* max);
void CalculateActivationRange(TfLiteFusedActivation activation, int32_t* min, int32_t* max);
TfLiteStatus CalculateActivationRangeQuantized(TfLiteContext* context,
                                               TfLiteFusedActivation activation,
                                               TfLiteTensor* output, int32_t* min, int32_t* max);
template <typename T>
T ActivationFunctionWithMinMax(T x, T min, T max) {
  return sprat::Clamp(x, min, max);
}

// The API spells it so.
TfLiteStatus GetQuantizedConvolutionMultipler(TfLiteContext* context, const TfLiteTensor* input,
                                              const TfLiteTensor* filter, TfLiteTensor* output,
                                              double* multiplier);
inline TfLiteStatus GetQuantizedConvolutionMultipler(TfLiteContext* context,
                                                     const TfLiteTensor* input,
                                                     const TfLiteTensor* filter,
                                                     const TfLiteTensor* /*bias*/,
                                                     TfLiteTensor* output, double* multiplier) {
  return GetQuantizedConvolutionMultipler(context, input, filter, output, multiplier);
}
// `multiplier` and `shift` are for uint8 alone, and count a shift to the right. Without
// `channels`, the filter has one for each scale.
TfLiteStatus PopulateConvolutionQuantizationParams(
    TfLiteContext* context, const TfLiteTensor* input, const TfLiteTensor* filter,
    const TfLiteTensor* bias, TfLiteTensor* output, TfLiteFusedActivation activation,
    int32_t* multiplier, int* shift, int32_t* min, int32_t* max, int32_t* channel_multipliers,
    int32_t* channel_shifts, int channels = -1);

int ComputeOutSize(TfLitePadding padding, int size, int filter, int stride, int dilation = 1);
TfLitePaddingValues ComputePaddingHeightWidth(int stride_height, int stride_width,
                                              int dilation_height, int dilation_width, int height,
                                              int width, int filter_height, int filter_width,
                                              TfLitePadding padding, int* output_height,
                                              int* output_width);

}  // namespace tflite

#endif  // SPRAT_COMPAT_LAYER_MATH_H_
