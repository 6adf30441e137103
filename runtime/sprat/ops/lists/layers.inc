// Convolutions, fully connected layers and pools.
SPRAT_BUILTIN(Conv2dFloat, kConv2d, "float32")
SPRAT_BUILTIN(Conv2dInt8, kConv2d, "int8")
SPRAT_BUILTIN(DepthwiseConv2dFloat, kDepthwiseConv2d, "float32")
SPRAT_BUILTIN(DepthwiseConv2dInt8, kDepthwiseConv2d, "int8")
SPRAT_BUILTIN(FullyConnectedFloat, kFullyConnected, "float32")
SPRAT_BUILTIN(FullyConnectedInt8, kFullyConnected, "int8")
