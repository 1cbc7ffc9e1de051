"""From a table to a matrix, for both analyses: what each column is for, and how it is encoded."""
