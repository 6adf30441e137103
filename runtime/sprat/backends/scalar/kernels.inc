// The kernels for cores without SIMD. See backends/descriptor.h.
SPRAT_BEGIN(Scalar, scalar, .title = "scalar", .channel_multiple = 4)
SPRAT_TILED_KERNELS(Scalar, scalar)

SPRAT_RAW(ConvInt8ScalarRaw, Conv, Int8, "conv", .tile = {4, 1, 4}, .scratch_levels = 2)
SPRAT_RAW(DenseInt8ScalarRaw, Conv, Int8, "dense", .tile = {1, 32, 4})
SPRAT_RAW(DepthwiseInt8ScalarRaw, Depthwise, Int8, "depthwise", .tile = {1, 32, 1})
SPRAT_RAW(AddInt8Scalar, Add, Int8, "arithmetic", .tile = {1, 4, 1})
SPRAT_RAW(MulInt8Scalar, Mul, Int8, "arithmetic", .tile = {1, 32, 1})
SPRAT_RAW(AveragePoolInt8Scalar, AveragePool, Int8, "pool", .tile = {1, 4, 1})
SPRAT_RAW(MaxPoolInt8Scalar, MaxPool, Int8, "pool", .tile = {1, 4, 1})
SPRAT_RAW(SumInt8Scalar, Sum, Int8, "pool", .tile = {1, 32, 1})
SPRAT_RAW(QuantizeFloatScalar, Quantize, Float, "quantize", .tile = {1, 4, 1})

SPRAT_PACKED(DepthwiseInt8Scalar3x3, Depthwise, Int8, "packed_depthwise", .tile = {2, 1, 9})
SPRAT_PACKED(ConvInt8ScalarPacked, AnyConv, Int8, "packed_conv", .tile = {4, 1, 4},
             .scratch_levels = 2)
SPRAT_PACKED(ConvInt8ScalarTriples, AnyConv, Int8, "triple_conv", .tile = {3, 8, 2},
             .only_for = Target::kRv32imc)
SPRAT_PACKED(DenseInt8ScalarPacked, Conv, Int8, "packed_dense", .tile = {1, 8, 4})
SPRAT_END(Scalar)
