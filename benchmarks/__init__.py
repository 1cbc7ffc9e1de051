"""Foldline beside its peers. `make bench` prints the tables of docs/performance.md."""
