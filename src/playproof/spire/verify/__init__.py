"""Holding the simulator against records of the real game: run files, captured states and traces."""
