"""Each setting, defined once for the widgets, the command line, parameter files and links."""
