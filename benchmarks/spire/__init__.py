"""The parts that measure Slay the Spire."""
