"""Run files in and out, deck replay and the store."""
