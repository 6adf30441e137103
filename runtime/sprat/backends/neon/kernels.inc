// The kernels for 64-bit Arm. They pack their weights at load. See backends/descriptor.h.
SPRAT_BEGIN(Neon, neon, .title = "NEON", .channel_multiple = 4)
SPRAT_TILED_KERNELS(Neon, neon)

SPRAT_RAW(ConvInt8Neon, AnyConv, Int8, "conv", .tile = {6, 32, 4})
SPRAT_RAW(ConvFloatNeon, AnyConv, Float, "float_conv", .tile = {6, 32, 1})
SPRAT_RAW(ConvHybridNeon, AnyConv, Hybrid, "float_conv", .tile = {6, 32, 1})
SPRAT_RAW(DepthwiseInt8Neon, Depthwise, Int8, "conv", .tile = {6, 16, 2})
SPRAT_RAW(DepthwiseFloatNeon, Depthwise, Float, "float_conv", .tile = {6, 16, 1})
SPRAT_RAW(DepthwiseHybridNeon, Depthwise, Hybrid, "float_conv", .tile = {6, 16, 1})
SPRAT_RAW(AddInt8Neon, Add, Int8, "add", .tile = {1, 16, 1})
SPRAT_END(Neon)
