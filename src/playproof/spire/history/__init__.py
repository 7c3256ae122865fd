"""Run files in and out: reading them, replaying their decks, and the store.

Nothing is imported here, because the simulator uses `record` and must not pay for Polars.
"""
