"""Simulated runs as the records that verify reads."""

import random

from playproof.spire.content.characters import Character
from playproof.spire.run.options import Choice, Discard, Drink, Take
from playproof.spire.run.profile import Profile
from playproof.spire.run.run import Run
from playproof.spire.run.state import Phase
from playproof.spire.verify.runs.checks import check_runs
from tests.spire.run.playing import finish


def played(number, *, character=Character.SILENT, ascension=5, acts=3, neow=None, **profile):
    """A random player who wins every fight, opens every chest and takes rewards as listed."""
    dice = random.Random(number)
    run = Run(character, dice.getrandbits(64), ascension=ascension, acts=acts, profile=Profile(**profile))
    while neow and neow not in [option.logged for option in run.options()]:
        run = Run(character, dice.getrandbits(64), ascension=ascension, acts=acts, profile=Profile(**profile))
    while not run.over:
        if run.phase is Phase.FIGHT:
            finish(run, hp=run.max_hp)
            continue
        options = [one for one in run.options() if not isinstance(one, Drink | Discard)]
        if run.phase is Phase.NEOW and neow:
            options = [one for one in options if one.logged == neow]
        elif run.phase in (Phase.REWARDS, Phase.CHEST):
            options = [one for one in options if isinstance(one, Take | Choice)][:1] or options
        run.step(dice.choice(options))
    return run.record()


def checked(*records):
    return check_runs((f"run-{number}", record) for number, record in enumerate(records))


def rate(check):
    return check.matched / check.checked
