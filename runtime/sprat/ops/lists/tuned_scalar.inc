// Tuned kernels for cores without SIMD.
