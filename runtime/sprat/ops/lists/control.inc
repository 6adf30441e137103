// Control flow, variables and decompression.
