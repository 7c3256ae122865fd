"""Slay the Spire: run files, pick engines and the simulator."""
