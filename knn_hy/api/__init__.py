"""The checks on the port's input, and its typed wrappers for Python."""
