"""One fight, and a whole run. What they give a learner is made from views alone."""

from dataclasses import replace
from typing import Any, cast

import gymnasium
import numpy as np
from numpy.typing import NDArray

from playproof.spire.arena.match import Rules
from playproof.spire.arena.trials import named_fight
from playproof.spire.combat.fight import Fight
from playproof.spire.combat.kernel.state import PLAYER
from playproof.spire.combat.players import SearchPlayer
from playproof.spire.combat.setup import Ending, FightStreams
from playproof.spire.combat.view import Action, FightView
from playproof.spire.content.names import character_named
from playproof.spire.game import Game, Move
from playproof.spire.gym.numbering import FIGHT_ACTIONS, RUN_ACTIONS, numbered_moves
from playproof.spire.gym.observing import Observation, observation_space, observe
from playproof.spire.run.run import Run
from playproof.spire.run.view import View

Info = dict[str, Any]


class _SpireEnv(gymnasium.Env[Observation, np.int64]):
    """`moves` maps each allowed action to what it means, and `view` is what the observation was made from."""

    view: View | FightView

    def __init__(self, actions: int, space: gymnasium.spaces.Dict) -> None:
        self.action_space = gymnasium.spaces.Discrete(actions)
        self.observation_space = cast(gymnasium.Space[Observation], space)
        self.moves: dict[int, Move] = {}
        self._actions, self._space = actions, space

    def action_masks(self) -> NDArray[np.bool_]:
        """True for each allowed action. sb3-contrib looks for this name."""
        mask = np.zeros(self._actions, np.bool_)
        mask[list(self.moves)] = True
        return mask

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        self._begin(int(self.np_random.integers(2**63)))
        return self._report(allowed=True)

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, Info]:
        """A masked action changes nothing, and is reported in the info. Gymnasium's own tools take them freely."""
        if not self.action_space.contains(action):
            raise ValueError(f"{action!r} is not an action. Give a whole number from 0 to {self._actions - 1}.")
        move = self.moves.get(int(action))
        reward = 0.0 if move is None else self._take(move)
        seen, info = self._report(allowed=move is not None)
        return seen, reward, not self.moves, False, info

    def _report(self, *, allowed: bool) -> tuple[Observation, Info]:
        run, fight, facts = self._look()
        view = fight or run
        assert view is not None
        self.view, self.moves = view, numbered_moves(view)
        info = {"action_mask": self.action_masks().view(np.int8), "allowed": allowed, "hp": view.hp, **facts}
        return observe(self._space, run, fight), info

    def _begin(self, seed: int) -> None:
        raise NotImplementedError

    def _take(self, move: Move) -> float:
        raise NotImplementedError

    def _look(self) -> tuple[View | None, FightView | None, Info]:
        raise NotImplementedError


class FightEnv(_SpireEnv):
    """The reward is the HP lost, as a negative share of max HP, and 1 more for the win."""

    def __init__(
        self,
        encounter: str = "Jaw Worm",
        *,
        deck: str = "starter",
        relics: str | None = None,
        potions: str = "",
        hp: int | None = None,
        character: str = "silent",
        ascension: int = 0,
    ) -> None:
        super().__init__(FIGHT_ACTIONS, observation_space(fight=True, run=False))
        self._setup = named_fight(
            encounter, deck=deck, relics=relics, potions=potions, hp=hp, character=character, ascension=ascension
        )
        self._fight = Fight(self._setup)

    def _begin(self, seed: int) -> None:
        self._fight = Fight(replace(self._setup, streams=FightStreams.seeded(seed)))

    def _take(self, move: Move) -> float:
        assert isinstance(move, Action)
        self._fight.step(move)
        ending = self._fight.ending
        left = 0 if ending is Ending.DIED else int(self._fight.state["creatures"]["hp"][PLAYER])
        return (ending is Ending.WON) + (left - self.view.hp) / self._setup.max_hp

    def _look(self) -> tuple[None, FightView, Info]:
        return None, self._fight.view(), {"won": self._fight.ending is Ending.WON}


class RunEnv(_SpireEnv):
    """The reward is each floor climbed, as a share of the floors to the goal, and 1 more for the win.

    Given a `search` effort, the built-in search plays the fights and the learner makes only the other choices.
    """

    def __init__(
        self, *, character: str = "silent", ascension: int = 0, acts: int = 3, search: str | None = None
    ) -> None:
        super().__init__(RUN_ACTIONS, observation_space(fight=search is None, run=True))
        self._rules = Rules(character=character_named(character), ascension=ascension, acts=acts)
        self._fighter = None if search is None else SearchPlayer(search)
        self._begin(0)

    def _begin(self, seed: int) -> None:
        rules = self._rules
        self._game = Game(Run(rules.character, seed, ascension=rules.ascension, acts=rules.acts), self._fighter)

    def _take(self, move: Move) -> float:
        run, floor = self._game.run, self._game.run.floor
        self._game.step(move)
        return run.won + (run.floor - floor) / self._rules.last_floor

    def _look(self) -> tuple[View, FightView | None, Info]:
        return *self._game.sight, {"won": self._game.run.won, "floor": self._game.run.floor}
