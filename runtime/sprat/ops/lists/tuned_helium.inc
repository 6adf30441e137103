// Tuned kernels for Arm Helium.
SPRAT_BUILTIN(Conv2dHelium, kConv2d, "int8")
SPRAT_BUILTIN(DepthwiseConv2dHelium, kDepthwiseConv2d, "int8")
SPRAT_BUILTIN(FullyConnectedHelium, kFullyConnected, "int8")
