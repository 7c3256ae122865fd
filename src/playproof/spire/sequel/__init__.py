"""Slay the Spire 2: its run files, and a model of the picks in them. There is no simulator of it.

Nothing is imported here, because `advise` must not pay for Polars or SciPy.
"""
