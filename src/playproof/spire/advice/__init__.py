"""Advice on one decision, typed or captured from the game. Nothing here loads the compiler or a training library."""
