"""Deciding which player is better from paired results. No game is known here."""
