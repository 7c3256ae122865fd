"""Every monster, by its key: the game's id, with the variant where the same monster starts differently."""

from playproof.spire.content.monsters import beyond, city, ending, exordium, gremlins, slimes

MONSTERS = {
    monster.key: monster for part in (exordium, slimes, gremlins, city, beyond, ending) for monster in part.MONSTERS
}
