"""Tic-tac-toe: from recorded games to a network that cannot be beaten."""
