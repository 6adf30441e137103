// Tuned kernels for the Arm DSP extension.
SPRAT_BUILTIN(Conv2dInt8Dsp, kConv2d, "int8")
SPRAT_BUILTIN(DepthwiseConv2dInt8Dsp, kDepthwiseConv2d, "int8")
SPRAT_BUILTIN(FullyConnectedInt8Dsp, kFullyConnected, "int8")
