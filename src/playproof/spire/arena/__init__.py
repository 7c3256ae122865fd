"""Whole runs, played by contestants on the same seeds, and the verdict on them."""

from playproof.spire.arena.comparing import compare

__all__ = ["compare"]
