"""A player's own runs: each choice beside an engine's, and what many runs add up to."""
