"""Learn game decisions from recorded games, and prove by play which player is better."""

from playproof.base.errors import InputError

__version__ = "0.1.0"
__all__ = ["InputError"]
