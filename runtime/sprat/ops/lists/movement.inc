// Operators that move or make data without arithmetic.
