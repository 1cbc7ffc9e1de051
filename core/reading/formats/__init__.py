"""One module for each file format. Each turns bytes into cells, and guesses nothing."""
