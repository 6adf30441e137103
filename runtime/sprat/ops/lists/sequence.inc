// Recurrent layers, matrix products and other layers with weights.
