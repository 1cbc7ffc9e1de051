"""Statistics that serve both analyses: mergeable moments, folds and metrics."""
