"""Random play in minispire's environment, with the Ironclad's starter deck against Jaw Worm. Takes the fights."""

import json
import sys
from itertools import count, islice

import minispire
from gym_play import play_after_warming_up
from minispire._core import EnemyKind

env = minispire.MinispireEnv()


def meets_jaw_worm(seed):
    """The environment draws its encounter from the seed, and cannot be given one."""
    env.reset(seed=seed)
    return env.enemy_kinds() == [EnemyKind.JawWorm]


seeds = list(islice(filter(meets_jaw_worm, count()), int(sys.argv[1])))
print(json.dumps({"version": minispire.__version__, **play_after_warming_up(env, seeds)}))
