"""The university assignment: its output, the comparison of learning rates, and marking."""
