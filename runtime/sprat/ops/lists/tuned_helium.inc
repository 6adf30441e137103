// Tuned kernels for Arm Helium.
