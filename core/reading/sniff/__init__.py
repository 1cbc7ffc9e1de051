"""Guess a `ReadPlan`, in phases: dialect, header, rows, columns, summaries, missing codes."""
