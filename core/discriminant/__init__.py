"""Regularized discriminant analysis (ESL 4.3.1), from class statistics to the estimator."""
