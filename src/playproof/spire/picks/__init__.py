"""Pick engines and their features."""
