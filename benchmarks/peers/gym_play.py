"""The loop that drives both Gymnasium environments, ours and minispire's."""

import random
import time


def play(env, seeds):
    """Play a fight on each seed, choosing evenly among the allowed actions."""
    dice, actions, wins = random.Random(0), 0, 0
    began = time.process_time()
    for seed in seeds:
        env.reset(seed=seed)
        over = False
        while not over:
            allowed = env.action_masks().nonzero()[0]
            _, _, over, _, info = env.step(allowed[int(dice.random() * len(allowed))])
            actions += 1
        wins += info["won"]
    return {"actions": actions, "wins": wins, "seconds": time.process_time() - began}


def play_after_warming_up(env, seeds):
    play(env, seeds[:10])
    return play(env, seeds)
