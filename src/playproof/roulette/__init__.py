"""Roulette: auditing spin logs, training betting agents, and back-tests that carry their own control."""
