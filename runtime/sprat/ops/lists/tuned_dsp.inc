// Tuned kernels for the Arm DSP extension.
