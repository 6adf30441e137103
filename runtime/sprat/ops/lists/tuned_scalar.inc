// Tuned kernels for cores without SIMD.
SPRAT_BUILTIN(ScalarConv2dInt8, kConv2d, "int8")
SPRAT_BUILTIN(ScalarDepthwiseConv2dInt8, kDepthwiseConv2d, "int8")
SPRAT_BUILTIN(ScalarFullyConnectedInt8, kFullyConnected, "int8")
