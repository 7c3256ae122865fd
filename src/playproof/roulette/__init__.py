"""Roulette: the table, wheels, spin logs and betting agents."""
