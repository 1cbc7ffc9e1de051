"""Tables of any size, read a batch at a time. The mathematics is that of small tables."""
