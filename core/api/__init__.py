"""The Python interface: the functions that `core` exports, and what they return."""
