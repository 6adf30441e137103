// Operators that map elements to elements.
