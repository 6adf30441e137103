#include "compiler/graph/options_table.h"

#include <algorithm>

namespace sprat {
namespace {

using enum OptionType;
using Field = OptionField;

constexpr const char* kPaddingNames[] = {"SAME", "VALID"};
constexpr const char* kActivationNames[] = {"NONE",  "RELU", "RELU_N1_TO_1",
                                            "RELU6", "TANH", "SIGN_BIT"};
constexpr const char* kTypeNames[] = {
    "FLOAT32",  "FLOAT16",  "INT32",     "UINT8",         "INT64",      "STRING",
    "BOOL",     "INT16",    "COMPLEX64", "INT8",          "FLOAT64",    "COMPLEX128",
    "UINT64",   "RESOURCE", "VARIANT",   "UINT32",        "UINT16",     "INT4",
    "BFLOAT16", "INT2",     "UINT4",     "FLOAT8_E4M3FN", "FLOAT8_E5M2"};
constexpr const char* kWeightsFormatNames[] = {"DEFAULT", "SHUFFLED4x16INT8"};
constexpr const char* kProjectionNames[] = {"UNKNOWN", "SPARSE", "DENSE"};
constexpr const char* kLstmKernelNames[] = {"FULL", "BASIC"};
constexpr const char* kCombinerNames[] = {"SUM", "MEAN", "SQRTN"};
constexpr const char* kMirrorNames[] = {"REFLECT", "SYMMETRIC"};
constexpr const char* kPrecisionNames[] = {"DEFAULT", "HIGH", "HIGHEST"};
constexpr const char* kDirectionNames[] = {"EQ", "NE", "GE", "GT", "LE", "LT"};
constexpr const char* kComparisonNames[] = {"NOTYPE", "FLOAT", "FLOAT_TOTAL_ORDER", "SIGNED",
                                            "UNSIGNED"};
constexpr const char* kGeneratorNames[] = {"DEFAULT", "PHILOX", "THREEFRY"};
constexpr const char* kReducerNames[] = {"UNSUPPORTED", "ADD", "MUL", "MINIMUM",
                                         "MAXIMUM",     "ALL", "ANY"};

constexpr Field Int(const char* name, int32_t fallback = 0) { return {name, kInt32, fallback}; }
constexpr Field Long(const char* name) { return {name, kInt64}; }
constexpr Field Longs(const char* name) { return {name, kInt64List}; }
constexpr Field Real(const char* name) { return {name, kFloat}; }
constexpr Field Flag(const char* name, bool fallback = false) {
  return {name, kBool, fallback ? 1 : 0};
}
constexpr Field Choice(const char* name, std::span<const char* const> names,
                       OptionType type = kInt8) {
  return {name, type, 0, names};
}
constexpr Field TypeField(const char* name, int32_t fallback = 0) {
  return {name, kInt8, fallback, kTypeNames};
}
constexpr Field Callee(const char* name, OptionType type = kInt32) {
  return {name, type, 0, {}, true};
}

// Fields that many tables have.
constexpr Field kPadding = Choice("padding", kPaddingNames);
constexpr Field kFused = Choice("fused_activation_function", kActivationNames);
constexpr Field kStrideW = Int("stride_w");
constexpr Field kStrideH = Int("stride_h");
constexpr Field kDilationW = Int("dilation_w_factor", 1);
constexpr Field kDilationH = Int("dilation_h_factor", 1);
constexpr Field kBiasType = TypeField("quantized_bias_type");
constexpr Field kAsymmetric = Flag("asymmetric_quantize_inputs");
constexpr Field kCellClip = Real("cell_clip");
constexpr Field kProjectionClip = Real("proj_clip");
constexpr Field kCorners = Flag("align_corners");
constexpr Field kCentres = Flag("half_pixel_centers");
constexpr Field kBody = Callee("body_subgraph_index");
constexpr Field kPrecision = Choice("precision_config", kPrecisionNames, kInt32List);

// Layers.
constexpr Field kConv[] = {kPadding, kStrideW, kStrideH, kFused, kDilationW, kDilationH, kBiasType};
constexpr Field kDepthwise[] = {kPadding, kStrideW,   kStrideH,  Int("depth_multiplier"),
                                kFused,   kDilationW, kDilationH};
constexpr Field kConv3d[] = {kPadding,   Int("stride_d"), kStrideW,
                             kStrideH,   kFused,          Int("dilation_d_factor", 1),
                             kDilationW, kDilationH};
constexpr Field kTransposed[] = {kPadding, kStrideW, kStrideH, kFused, kBiasType};
constexpr Field kPool[] = {kPadding, kStrideW, kStrideH, Int("filter_width"), Int("filter_height"),
                           kFused};
constexpr Field kDense[] = {kFused, Choice("weights_format", kWeightsFormatNames),
                            Flag("keep_num_dims"), kAsymmetric, kBiasType};
constexpr Field kMatmul[] = {Flag("adj_x"), Flag("adj_y"), kAsymmetric};
constexpr Field kBeta[] = {Real("beta")};
constexpr Field kResponse[] = {Int("radius"), Real("bias"), Real("alpha"), Real("beta")};

// Sequences and embeddings.
constexpr Field kSvdf[] = {Int("rank"), kFused, kAsymmetric};
constexpr Field kRnn[] = {kFused, kAsymmetric};
constexpr Field kOneWayRnn[] = {Flag("time_major"), kFused, kAsymmetric};
constexpr Field kTwoWayRnn[] = {Flag("time_major"), kFused, Flag("merge_outputs"), kAsymmetric};
constexpr Field kLstm[] = {kFused, kCellClip, kProjectionClip,
                           Choice("kernel_type", kLstmKernelNames), kAsymmetric};
constexpr Field kOneWayLstm[] = {kFused,          kCellClip,
                                 kProjectionClip, Flag("time_major"),
                                 kAsymmetric,     Flag("diagonal_recurrent_tensors")};
constexpr Field kTwoWayLstm[] = {
    kFused,     kCellClip, kProjectionClip, Flag("merge_outputs"), Flag("time_major", true),
    kAsymmetric};
constexpr Field kEmbeddings[] = {Int("num_channels"),
                                 {"num_columns_per_channel", kInt32List},
                                 {"embedding_dim_per_channel", kInt32List}};
constexpr Field kProjection[] = {Choice("type", kProjectionNames)};
constexpr Field kGrams[] = {Int("ngram_size"), Int("max_skip_size"), Flag("include_all_ngrams")};
constexpr Field kCombiner[] = {Choice("combiner", kCombinerNames)};

// Arithmetic.
constexpr Field kFusedOnly[] = {kFused};
constexpr Field kAddOrSub[] = {kFused, Flag("pot_scale_int16", true)};
constexpr Field kAlpha[] = {Real("alpha")};
constexpr Field kApproximate[] = {Flag("approximate")};
constexpr Field kReduction[] = {Flag("keep_dims")};
constexpr Field kIndexType[] = {TypeField("output_type")};
constexpr Field kRunningSum[] = {Flag("exclusive"), Flag("reverse")};
constexpr Field kCast[] = {TypeField("in_data_type"), TypeField("out_data_type")};
constexpr Field kFakeQuant[] = {Real("min"), Real("max"), Int("num_bits"), Flag("narrow_range")};
constexpr Field kSeeds[] = {Long("seed"), Long("seed2")};
constexpr Field kBuckets[] = {{"boundaries", kFloatList}};

// Data movement.
constexpr Field kAxis[] = {Int("axis")};
constexpr Field kJoin[] = {Int("axis"), kFused};
constexpr Field kNewShape[] = {{"new_shape", kInt32List}};
constexpr Field kSqueezed[] = {{"squeeze_dims", kInt32List}};
constexpr Field kBlock[] = {Int("block_size")};
constexpr Field kGather[] = {Int("axis"), Int("batch_dims")};
constexpr Field kSplits[] = {Int("num_splits")};
constexpr Field kMasks[] = {Int("begin_mask"),    Int("end_mask"),         Int("ellipsis_mask"),
                            Int("new_axis_mask"), Int("shrink_axis_mask"), Flag("offset")};
constexpr Field kPack[] = {Int("values_count"), Int("axis")};
constexpr Field kUnpack[] = {Int("num"), Int("axis")};
constexpr Field kMirror[] = {Choice("mode", kMirrorNames)};
constexpr Field kBilinear[] = {Int("new_height"), Int("new_width"), kCorners, kCentres};
constexpr Field kNearest[] = {kCorners, kCentres};
constexpr Field kValidate[] = {Flag("validate_indices")};
constexpr Field kShapeType[] = {TypeField("out_type")};
constexpr Field kUnique[] = {TypeField("idx_out_type", 2)};
constexpr Field kReversal[] = {Int("seq_dim"), Int("batch_dim")};

// Control flow and resources.
constexpr Field kCall[] = {Callee("subgraph")};
constexpr Field kBranches[] = {Callee("then_subgraph_index"), Callee("else_subgraph_index")};
constexpr Field kLoop[] = {Callee("cond_subgraph_index"), kBody};
constexpr Field kInit[] = {Callee("init_subgraph_index")};
constexpr Field kHandle[] = {{"container", kText}, {"shared_name", kText}};
constexpr Field kHashtable[] = {Int("table_id"), TypeField("key_dtype"), TypeField("value_dtype")};

// StableHLO.
constexpr Field kHloJoin[] = {Long("dimension")};
constexpr Field kHloBroadcast[] = {Longs("broadcast_dimensions")};
constexpr Field kHloSlice[] = {Longs("start_indices"), Longs("limit_indices"), Longs("strides")};
constexpr Field kHloConv[] = {Longs("window_strides"),
                              Longs("padding"),
                              Longs("lhs_dilation"),
                              Longs("rhs_dilation"),
                              {"window_reversal", kBoolList},
                              Long("input_batch_dimension"),
                              Long("input_feature_dimension"),
                              Longs("input_spatial_dimensions"),
                              Long("kernel_input_feature_dimension"),
                              Long("kernel_output_feature_dimension"),
                              Longs("kernel_spatial_dimensions"),
                              Long("output_batch_dimension"),
                              Long("output_feature_dimension"),
                              Longs("output_spatial_dimensions"),
                              Long("feature_group_count"),
                              Long("batch_group_count"),
                              kPrecision};
constexpr Field kHloCustom[] = {{"call_target_name", kText},
                                Flag("has_side_effect"),
                                {"backend_config", kText},
                                Int("api_version"),
                                Callee("called_computations", kInt32List),
                                {"custom_attributes", kByteList}};
constexpr Field kHloReduce[] = {Longs("dimensions"), kBody};
constexpr Field kHloScatter[] = {Flag("indices_are_sorted"),
                                 Longs("update_window_dims"),
                                 Longs("inserted_window_dims"),
                                 Longs("scatter_dims_to_operand_dims"),
                                 Long("index_vector_dim"),
                                 Flag("unique_indices"),
                                 Callee("update_computation_subgraph_index")};
constexpr Field kHloCompare[] = {Choice("comparison_direction", kDirectionNames, kInt32),
                                 Choice("compare_type", kComparisonNames, kInt32)};
constexpr Field kHloSizes[] = {Longs("slice_sizes")};
constexpr Field kHloPad[] = {Longs("edge_padding_low"), Longs("edge_padding_high"),
                             Longs("interior_padding")};
constexpr Field kHloIota[] = {Long("iota_dimension")};
constexpr Field kHloDot[] = {Longs("lhs_batching_dimensions"), Longs("rhs_batching_dimensions"),
                             Longs("lhs_contracting_dimensions"),
                             Longs("rhs_contracting_dimensions"), kPrecision};
constexpr Field kHloWindow[] = {Longs("window_dimensions"), Longs("window_strides"),
                                Longs("base_dilations"),    Longs("window_dilations"),
                                Longs("padding"),           kBody};
constexpr Field kHloSort[] = {Long("dimension"), Flag("is_stable"),
                              Callee("comparator_subgraph_index")};
constexpr Field kHloGather[] = {Longs("offset_dims"),     Longs("collapsed_slice_dims"),
                                Longs("start_index_map"), Long("index_vector_dim"),
                                Longs("slice_sizes"),     Flag("indices_are_sorted")};
constexpr Field kHloTranspose[] = {Longs("permutation")};
constexpr Field kHloRandom[] = {Choice("algorithm", kGeneratorNames)};
constexpr Field kWindowReducer[] = {Choice("reduce_function", kReducerNames, kInt32)};
constexpr Field kHloComposite[] = {{"name", kText},
                                   Callee("decomposition_subgraph_index"),
                                   {"composite_attributes", kByteList},
                                   {"composite_attributes_format", kInt8},
                                   Int("version")};
constexpr Field kHloCase[] = {Callee("branch_subgraph_indices", kInt32List)};

constexpr OptionsLayout kLayouts[] = {
    {Op::kAbs, 78},
    {Op::kAdd, 11, kAddOrSub},
    {Op::kAddN, 82},
    {Op::kArgMax, 40, kIndexType},
    {Op::kArgMin, 57, kIndexType},
    {Op::kAssignVariable, 113},
    {Op::kAtan2, 122},
    {Op::kAveragePool2d, 5, kPool},
    {Op::kBatchMatmul, 101, kMatmul},
    {Op::kBatchToSpaceNd, 24},
    {Op::kBidirectionalSequenceLstm, 69, kTwoWayLstm},
    {Op::kBidirectionalSequenceRnn, 70, kTwoWayRnn},
    {Op::kBitcast, 124},
    {Op::kBitwiseXor, 125},
    {Op::kBroadcastTo, 104},
    {Op::kBucketize, 115, kBuckets},
    {Op::kCall, 16, kCall},
    {Op::kCallOnce, 103, kInit},
    {Op::kCast, 37, kCast},
    {Op::kConcatEmbeddings, 3, kEmbeddings},
    {Op::kConcatenation, 10, kJoin},
    {Op::kConv2d, 1, kConv},
    {Op::kConv3d, 106, kConv3d},
    {Op::kConv3dTranspose, 106, kConv3d},
    {Op::kCos, 84},
    {Op::kCumsum, 102, kRunningSum},
    {Op::kDensify, 99},
    {Op::kDepthToSpace, 94, kBlock},
    {Op::kDepthwiseConv2d, 2, kDepthwise},
    {Op::kDequantize, 38},
    {Op::kDilate, kSecondUnion + 18},
    {Op::kDiv, 29, kFusedOnly},
    {Op::kDynamicUpdateSlice, 117},
    {Op::kEmbeddingLookupSparse, 20, kCombiner},
    {Op::kEqual, 53},
    {Op::kExp, 33},
    {Op::kExpandDims, 52},
    {Op::kFakeQuant, 58, kFakeQuant},
    {Op::kFill, 68},
    {Op::kFloorDiv, 65},
    {Op::kFloorMod, 72},
    {Op::kFullyConnected, 8, kDense},
    {Op::kGather, 23, kGather},
    {Op::kGatherNd, 83},
    {Op::kGelu, 116, kApproximate},
    {Op::kGreater, 44},
    {Op::kGreaterEqual, 45},
    {Op::kHardSwish, 91},
    {Op::kHashtable, 107, kHashtable},
    {Op::kHashtableFind, 108},
    {Op::kHashtableImport, 109},
    {Op::kHashtableSize, 110},
    {Op::kIf, 92, kBranches},
    {Op::kL2Normalization, 12, kFusedOnly},
    {Op::kL2Pool2d, 5, kPool},
    {Op::kLeakyRelu, 75, kAlpha},
    {Op::kLess, 41},
    {Op::kLessEqual, 46},
    {Op::kLocalResponseNormalization, 13, kResponse},
    {Op::kLogSoftmax, 36},
    {Op::kLogicalAnd, 62},
    {Op::kLogicalNot, 63},
    {Op::kLogicalOr, 60},
    {Op::kLshProjection, 4, kProjection},
    {Op::kLstm, 14, kLstm},
    {Op::kMatrixDiag, 88},
    {Op::kMatrixSetDiag, 90},
    {Op::kMaxPool2d, 5, kPool},
    {Op::kMaximum, 39},
    {Op::kMean, 27, kReduction},
    {Op::kMinimum, 39},
    {Op::kMirrorPad, 77, kMirror},
    {Op::kMul, 21, kFusedOnly},
    {Op::kMultinomial, 114, kSeeds},
    {Op::kNeg, 42},
    {Op::kNonMaxSuppressionV4, 95},
    {Op::kNonMaxSuppressionV5, 96},
    {Op::kNotEqual, 54},
    {Op::kOneHot, 61, kAxis},
    {Op::kPack, 59, kPack},
    {Op::kPad, 22},
    {Op::kPadv2, 43},
    {Op::kPow, 56},
    {Op::kQuantize, 89},
    {Op::kRandomStandardNormal, 114, kSeeds},
    {Op::kRandomUniform, 114, kSeeds},
    {Op::kRange, 73},
    {Op::kRank, 86},
    {Op::kReadVariable, 112},
    {Op::kReduceAll, 27, kReduction},
    {Op::kReduceAny, 27, kReduction},
    {Op::kReduceMax, 27, kReduction},
    {Op::kReduceMin, 27, kReduction},
    {Op::kReduceProd, 27, kReduction},
    {Op::kReduceWindow, kSecondUnion + 20, kWindowReducer},
    {Op::kReshape, 17, kNewShape},
    {Op::kResizeBilinear, 15, kBilinear},
    {Op::kResizeNearestNeighbor, 74, kNearest},
    {Op::kReverseSequence, 87, kReversal},
    {Op::kReverseV2, 81},
    {Op::kRfft2d, 105},
    {Op::kRightShift, 126},
    {Op::kRnn, 7, kRnn},
    {Op::kScatterNd, 97},
    {Op::kSegmentSum, 100},
    {Op::kSelect, 47},
    {Op::kSelectV2, 98},
    {Op::kShape, 55, kShapeType},
    {Op::kSign, 123},
    {Op::kSkipGram, 18, kGrams},
    {Op::kSlice, 48},
    {Op::kSoftmax, 9, kBeta},
    {Op::kSpaceToBatchNd, 25},
    {Op::kSpaceToDepth, 19, kBlock},
    {Op::kSparseToDense, 50, kValidate},
    {Op::kSplit, 35, kSplits},
    {Op::kSplitV, 79, kSplits},
    {Op::kSquare, 66},
    {Op::kSquaredDifference, 76},
    {Op::kSqueeze, 30, kSqueezed},
    {Op::kStablehloBroadcastInDim, kSecondUnion + 2, kHloBroadcast},
    {Op::kStablehloCase, kSecondUnion + 23, kHloCase},
    {Op::kStablehloCompare, kSecondUnion + 8, kHloCompare},
    {Op::kStablehloComposite, kSecondUnion + 21, kHloComposite},
    {Op::kStablehloConcatenate, kSecondUnion + 1, kHloJoin},
    {Op::kStablehloConvolution, kSecondUnion + 4, kHloConv},
    {Op::kStablehloCustomCall, kSecondUnion + 5, kHloCustom},
    {Op::kStablehloDotGeneral, kSecondUnion + 12, kHloDot},
    {Op::kStablehloDynamicSlice, kSecondUnion + 9, kHloSizes},
    {Op::kStablehloGather, kSecondUnion + 16, kHloGather},
    {Op::kStablehloIota, kSecondUnion + 11, kHloIota},
    {Op::kStablehloPad, kSecondUnion + 10, kHloPad},
    {Op::kStablehloReduce, kSecondUnion + 6, kHloReduce},
    {Op::kStablehloReduceWindow, kSecondUnion + 13, kHloWindow},
    {Op::kStablehloRngBitGenerator, kSecondUnion + 19, kHloRandom},
    {Op::kStablehloScatter, kSecondUnion + 7, kHloScatter},
    {Op::kStablehloShiftLeft, kSecondUnion + 22},
    {Op::kStablehloSlice, kSecondUnion + 3, kHloSlice},
    {Op::kStablehloSort, kSecondUnion + 14, kHloSort},
    {Op::kStablehloTranspose, kSecondUnion + 17, kHloTranspose},
    {Op::kStablehloWhile, kSecondUnion + 15, kLoop},
    {Op::kStridedSlice, 32, kMasks},
    {Op::kSub, 28, kAddOrSub},
    {Op::kSum, 27, kReduction},
    {Op::kSvdf, 6, kSvdf},
    {Op::kTile, 51},
    {Op::kTopkV2, 34},
    {Op::kTranspose, 26},
    {Op::kTransposeConv, 49, kTransposed},
    {Op::kUnidirectionalSequenceLstm, 71, kOneWayLstm},
    {Op::kUnidirectionalSequenceRnn, 31, kOneWayRnn},
    {Op::kUnique, 80, kUnique},
    {Op::kUnpack, 64, kUnpack},
    {Op::kUnsortedSegmentMax, 119},
    {Op::kUnsortedSegmentMin, 120},
    {Op::kUnsortedSegmentProd, 118},
    {Op::kUnsortedSegmentSum, 121},
    {Op::kVarHandle, 111, kHandle},
    {Op::kWhere, 85},
    {Op::kWhile, 93, kLoop},
    {Op::kZerosLike, 67},
};

}  // namespace

std::span<const OptionsLayout> AllOptionsLayouts() { return kLayouts; }

const OptionsLayout* FindOptionsLayout(Op op) {
  const auto* found = std::ranges::find(kLayouts, op, &OptionsLayout::op);
  return found != std::end(kLayouts) ? found : nullptr;
}

const OptionsLayout* FindOptionsLayoutByTag(int tag) {
  const auto* found = std::ranges::find(kLayouts, tag, &OptionsLayout::tag);
  return found != std::end(kLayouts) ? found : nullptr;
}

}  // namespace sprat
