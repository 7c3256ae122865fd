"""Every choice of a run but the card pick."""
