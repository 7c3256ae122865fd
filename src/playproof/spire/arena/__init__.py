"""Whole runs, played by contestants on the same seeds, and the verdict on them."""
