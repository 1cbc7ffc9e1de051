"""Bytes to `Table`. Libraries decode and parse; this package decides layout and meaning."""
