"""Analysis files, and the store that turns them into links."""
