// Tuned kernels in portable C++, for the layers that a family leaves.
