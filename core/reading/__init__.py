"""Bytes to `Table`: `sniff` guesses a `ReadPlan`, and `read` obeys it."""
