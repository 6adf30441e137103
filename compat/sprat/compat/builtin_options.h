// What TfLiteNode::builtin_data points to, for a kernel that stands in for a builtin operator.
#ifndef SPRAT_COMPAT_BUILTIN_OPTIONS_H_
#define SPRAT_COMPAT_BUILTIN_OPTIONS_H_

#include "sprat/compat/types.h"

enum TfLitePadding : int { kTfLitePaddingUnknown, kTfLitePaddingSame, kTfLitePaddingValid };
enum TfLiteMirrorPaddingMode : int {
  kTfLiteMirrorPaddingUnknown,
  kTfLiteMirrorPaddingReflect,
  kTfLiteMirrorPaddingSymmetric,
};
enum TfLiteFusedActivation : int {
  kTfLiteActNone,
  kTfLiteActRelu,
  kTfLiteActReluN1To1,
  kTfLiteActRelu6,
  kTfLiteActTanh,
  kTfLiteActSignBit,
  kTfLiteActSigmoid,
};
enum TfLiteFullyConnectedWeightsFormat : int {
  kTfLiteFullyConnectedWeightsFormatDefault,
  kTfLiteFullyConnectedWeightsFormatShuffled4x16Int8,
};

struct TfLitePaddingValues {
  int width;
  int height;
  int width_offset;
  int height_offset;
};

struct TfLiteConvParams {
  TfLitePadding padding;
  int stride_width;
  int stride_height;
  TfLiteFusedActivation activation;
  int dilation_width_factor;
  int dilation_height_factor;
  TfLiteType quantized_bias_type;
};
struct TfLiteDepthwiseConvParams {
  TfLitePadding padding;
  int stride_width;
  int stride_height;
  int depth_multiplier;
  TfLiteFusedActivation activation;
  int dilation_width_factor;
  int dilation_height_factor;
};
struct TfLiteTransposeConvParams {
  TfLitePadding padding;
  int stride_width;
  int stride_height;
  TfLiteFusedActivation activation;
  TfLiteType quantized_bias_type;
};
struct TfLitePoolParams {
  TfLitePadding padding;
  int stride_width;
  int stride_height;
  int filter_width;
  int filter_height;
  TfLiteFusedActivation activation;
  struct {
    TfLitePaddingValues padding;
  } computed;
};
struct TfLiteFullyConnectedParams {
  TfLiteFusedActivation activation;
  TfLiteFullyConnectedWeightsFormat weights_format;
  bool keep_num_dims;
  bool asymmetric_quantize_inputs;
  TfLiteType quantized_bias_type;
};
struct TfLiteBatchMatMulParams {
  bool adj_x;
  bool adj_y;
  bool asymmetric_quantize_inputs;
};
struct TfLiteSVDFParams {
  int rank;
  TfLiteFusedActivation activation;
  bool asymmetric_quantize_inputs;
};
struct TfLiteUnidirectionalSequenceLSTMParams {
  TfLiteFusedActivation activation;
  float cell_clip;
  float proj_clip;
  bool time_major;
  bool asymmetric_quantize_inputs;
  bool diagonal_recurrent_tensors;
};
struct TfLiteSoftmaxParams {
  float beta;
};
struct TfLiteLeakyReluParams {
  float alpha;
};
struct TfLiteGeluParams {
  bool approximate;
};
struct TfLiteAddParams {
  TfLiteFusedActivation activation;
  bool pot_scale_int16;
};
struct TfLiteMulParams {
  TfLiteFusedActivation activation;
};
struct TfLiteReducerParams {
  bool keep_dims;
};
struct TfLiteArgMaxParams {
  TfLiteType output_type;
};
struct TfLiteCumsumParams {
  bool exclusive;
  bool reverse;
};
struct TfLiteCastParams {
  TfLiteType in_data_type;
  TfLiteType out_data_type;
};
struct TfLiteShapeParams {
  TfLiteType out_type;
};
struct TfLiteConcatenationParams {
  int axis;
  TfLiteFusedActivation activation;
};
struct TfLiteGatherParams {
  int axis;
  int batch_dims;
};
struct TfLiteSpaceToDepthParams {
  int block_size;
};
struct TfLiteSplitParams {
  int num_splits;
};
struct TfLiteStridedSliceParams {
  int begin_mask;
  int end_mask;
  int ellipsis_mask;
  int new_axis_mask;
  int shrink_axis_mask;
  bool offset;
};
struct TfLitePackParams {
  int values_count;
  int axis;
};
struct TfLiteUnpackParams {
  int num;
  int axis;
};
struct TfLiteOneHotParams {
  int axis;
};
struct TfLiteMirrorPaddingParams {
  TfLiteMirrorPaddingMode mode;
};
struct TfLiteResizeBilinearParams {
  bool align_corners;
  bool half_pixel_centers;
};
struct TfLiteResizeNearestNeighborParams {
  bool align_corners;
  bool half_pixel_centers;
};
struct TfLiteIfParams {
  int then_subgraph_index;
  int else_subgraph_index;
};
struct TfLiteWhileParams {
  int cond_subgraph_index;
  int body_subgraph_index;
};
struct TfLiteCallOnceParams {
  int init_subgraph_index;
};
struct TfLiteReshapeParams {
  int32_t shape[8];
  int num_dimensions;
};
struct TfLiteSqueezeParams {
  int32_t squeeze_dims[8];
  int num_squeeze_dims;
};

using TfLiteSubParams = TfLiteAddParams;
using TfLiteDivParams = TfLiteMulParams;
using TfLiteL2NormParams = TfLiteMulParams;
using TfLiteArgMinParams = TfLiteArgMaxParams;
using TfLiteDepthToSpaceParams = TfLiteSpaceToDepthParams;
using TfLiteSplitVParams = TfLiteSplitParams;

#endif  // SPRAT_COMPAT_BUILTIN_OPTIONS_H_
