"""The decks, with their relics and HP, that the fight network trains on."""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from playproof.spire.combat.setup import MAX_DECK, FightSetup, FightStreams
from playproof.spire.content.cards import CARDS
from playproof.spire.content.characters import Character
from playproof.spire.content.deck import DeckCard
from playproof.spire.content.pools import pools
from playproof.spire.content.relics import RELICS
from playproof.spire.history.runs import RecordedRun
from playproof.spire.history.setups import recorded_setups
from playproof.spire.models.run_model import tokens
from playproof.spire.models.run_model.position import cards_of, relics_of
from playproof.spire.selfplay.shards import NONE, Shard

Decks = dict[tuple[Character, int], list[FightSetup]]  # by act

_LARGEST_MAX_HP = 300
_EVERY = 4  # of self-play's fights, one in so many is kept
_ENCOUNTERS = list(tokens.ENCOUNTER)


def _by_act(setups: Iterable[FightSetup]) -> Decks:
    decks: Decks = {}
    for setup in setups:
        known = all(card.id in CARDS for card in setup.deck) and all(relic in RELICS for relic in setup.relics)
        if known and 0 < len(setup.deck) < MAX_DECK // 2 and 0 < setup.hp <= setup.max_hp < _LARGEST_MAX_HP:
            decks.setdefault((setup.character, setup.act), []).append(setup)
    return decks


def recorded_decks(runs: Iterable[RecordedRun]) -> Decks:
    return _by_act(setup for _, setup in chain.from_iterable(map(recorded_setups, runs)))


def own_decks(shards: Iterable[Shard]) -> Decks:
    """What the run model brought to its fights in self-play. Decks change slowly, so most are skipped."""
    return _by_act(chain.from_iterable(map(_own_setups, shards)))


def _own_setups(shard: Shard) -> Iterator[FightSetup]:
    starts = np.cumulative_sum(shard.sizes, dtype=np.int64, include_initial=True)
    for row in np.flatnonzero(shard.encounter != NONE)[::_EVERY]:
        span = slice(starts[row], starts[row + 1])
        held = dict(zip(shard.tokens[span].tolist(), shard.weights[span].tolist(), strict=True))
        hp, max_hp, gold, _ = shard.vitals[row].tolist()
        yield FightSetup(
            encounter=_ENCOUNTERS[shard.encounter[row]],
            character=next(one for one, token in tokens.CHARACTER.items() if token in held),
            ascension=int(shard.ascension[row]),
            deck=cards_of(held),
            hp=hp,
            max_hp=max_hp,
            streams=FightStreams.seeded(0),
            relics=relics_of(held),
            gold=gold,
            act=next(act for act, token in tokens.ACT.items() if token in held),
            floor=int(shard.step[row]),
        )


def starting_decks() -> Decks:
    """Each with copies of one card. Nobody drafts most of them, but they show what that card does and does not do."""
    return _by_act(chain.from_iterable(map(_starts, Character)))


def _starts(character: Character) -> Iterator[FightSetup]:
    for card in chain.from_iterable(pools(character).cards.values()):
        for copies in (1, 2, 3):
            yield FightSetup(
                encounter="Cultist",
                character=character,
                ascension=0,
                deck=[*character.starting_deck(), *copies * [DeckCard(card)]],
                hp=character.starting_max_hp(),
                max_hp=character.starting_max_hp(),
                streams=FightStreams.seeded(0),
                relics={character.starting_relic: 0},
            )
