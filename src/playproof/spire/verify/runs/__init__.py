"""The checks on run files."""
