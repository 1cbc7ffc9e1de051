"""The line fit: least squares, normalised gradient descent and k-fold errors."""
