"""Cards, relics, potions, powers and monsters, as declarations."""
