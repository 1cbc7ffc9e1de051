"""Tables and settings to frozen results."""
