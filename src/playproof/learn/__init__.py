"""Fitting models and saving them. No game is known here."""
