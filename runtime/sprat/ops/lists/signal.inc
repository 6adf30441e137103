// Signal processing and detection.
