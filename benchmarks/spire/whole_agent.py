"""The champion in play, with its win chance noted on every floor, and with any kinds of decision left to a deputy."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from functools import partial
from typing import Protocol

from benchmarks.options import Options
from playproof.base.workers import Workers
from playproof.judge import Results
from playproof.judge.results import play_seeds
from playproof.judge.results_file import Columns, ResultsFile
from playproof.spire.agent.contestant import Contestant
from playproof.spire.agent.driver import Agent
from playproof.spire.arena.contestants import fingerprint
from playproof.spire.arena.match import BLOCK_SIZE, Rules, warm_up
from playproof.spire.combat.setup import FightResult
from playproof.spire.game import BatchedGame, advance, apply
from playproof.spire.models.shipped import champion
from playproof.spire.picks.loading import CHAMPION, RULE_OF_THUMB, load_engine
from playproof.spire.run.state import Option, Phase

Players = Mapping[str, frozenset[Phase]]
"""By name, the decisions that go to the deputy. That of a fight is its prices."""


class Deputy(Protocol):
    def answers(self, games: Sequence[BatchedGame]) -> Sequence[Option | FightResult | None]: ...


def by_model(rules: Rules) -> Agent:
    return Agent(Contestant(CHAMPION, champion(rules.character), policy=CHAMPION), rules.search)


def by_rules(rules: Rules) -> Agent:
    return Agent(Contestant(RULE_OF_THUMB, load_engine(RULE_OF_THUMB, rules.character)), rules.search)


def play(
    players: Players, rules: Rules, seeds: int, options: Options, deputy: Callable[[Rules], Deputy] = by_rules
) -> Results:
    """With the columns `won`, `floor`, `acts_cleared` and `chances`: the run's win chances, as one line of text."""
    name = f"whole-agent-{rules.character.name}-{rules.ascension}-{rules.acts}-{rules.search}.json".lower()
    file = ResultsFile(options.save / name, asdict(rules)) if options.save else None
    code = fingerprint(Contestant(CHAMPION, champion(rules.character)))
    task, numbers = partial(play_block, players, rules, deputy=deputy), range(options.sized(seeds, least=2))
    with Workers(options.jobs) as workers:
        return play_seeds(
            task, dict.fromkeys(players, code), numbers, workers, block_size=BLOCK_SIZE, file=file, warm_up=warm_up
        )


def play_block(
    players: Players, rules: Rules, name: str, numbers: range, deputy: Callable[[Rules], Deputy] = by_rules
) -> Columns:
    model, agents = champion(rules.character), (deputy(rules), by_model(rules))
    games = playing = [BatchedGame(rules.start(number)) for number in numbers]
    chances: dict[BatchedGame, dict[int, float]] = {game: {} for game in games}
    while playing := advance(playing):
        leaving = [game for game in playing if game.run.phase is Phase.MAP and game.run.floor not in chances[game]]
        for game, chance in zip(leaving, model.win_chances([g.sight.run for g in leaving], rules.search), strict=True):
            chances[game][game.run.floor] = chance
        handed = [game for game in playing if game.run.phase in players[name]]
        kept = [game for game in playing if game.run.phase not in players[name]]
        for agent, its_games in zip(agents, (handed, kept), strict=True):
            if its_games:
                apply(its_games, agent.answers(its_games))
    return {
        "won": [game.run.won for game in games],
        "floor": [game.run.floor for game in games],
        "acts_cleared": [game.run.acts_cleared for game in games],
        "chances": [" ".join(f"{chance:.4f}" for chance in chances[game].values()) for game in games],
    }
