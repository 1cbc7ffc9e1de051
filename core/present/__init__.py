"""Results to words, JSON, tables, figures and reports."""
