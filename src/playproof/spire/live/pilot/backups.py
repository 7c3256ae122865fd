"""The player's saved runs, which a new run replaces."""

from pathlib import Path

from playproof.spire.content.characters import Character


def saved_runs(character: Character) -> list[Path]:
    """Of every profile, since no message says which is in use. The mod starts us in the game's folder."""
    return sorted(Path("saves").absolute().glob(f"*{character.value}.autosave"))
