"""A match: every contestant plays the same seeds under the same rules."""

import hashlib
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property, partial
from pathlib import Path
from statistics import fmean
from typing import Any

from playproof.base.arguments import whole_number
from playproof.base.errors import InputError, unknown_name
from playproof.base.text import counted
from playproof.base.workers import Cluster, Workers
from playproof.judge import WINS, Comparison, Measure, Results, hashed_seed
from playproof.judge.comparison import compare_at
from playproof.judge.intervals import ERROR_RATE
from playproof.judge.results import play_seeds
from playproof.judge.results_file import Columns, ResultsFile, Unfinished
from playproof.spire.agent.loading import RULES
from playproof.spire.arena.contestants import (
    EFFORTS,
    Entrant,
    change_guard,
    fingerprint,
    is_sealed,
    opening_of,
    public_name,
    with_policy,
)
from playproof.spire.arena.remote import packed
from playproof.spire.content.acts import LAST_ACT, TOP_ASCENSION
from playproof.spire.content.characters import Character
from playproof.spire.history.writing import write_run
from playproof.spire.host.bots import Bot
from playproof.spire.rng import seed_text
from playproof.spire.run.opening import Opening
from playproof.spire.run.run import Run

BLOCK_SIZE = 25
_LOPSIDED = 0.15  # a win rate this near to 0 or 1 says little
# Either wins or floors can name a winner, so they share the chance of a false one. Floors need far less of it.
_WINS_ERROR_RATE, _FLOORS_ERROR_RATE = 0.8 * ERROR_RATE, 0.2 * ERROR_RATE
_LAST_FLOORS = (17, 34, 51, 56)


def goal(acts: int) -> str:
    return "going for the Heart" if acts == LAST_ACT else f"through Act {acts}"


def verdict_purpose(seed: int) -> str:
    """Each `--seed` has runs of its own, and not those of its neighbour shifted by one."""
    return f"verdict {seed}" if seed else "verdict"


@dataclass(frozen=True, kw_only=True)
class Rules:
    character: Character = Character.SILENT
    ascension: int = 0
    acts: int = 3
    search: str = "default"
    policy: str = RULES  # as `checked_policy` returns it
    purpose: str = "verdict"  # seeds of one purpose are never those of another

    def __post_init__(self) -> None:
        if self.search not in EFFORTS:
            raise unknown_name("search setting", self.search, EFFORTS)
        for name, least, most in ("ascension", 0, TOP_ASCENSION), ("acts", 1, LAST_ACT):
            object.__setattr__(self, name, whole_number(name, getattr(self, name), least, most))

    def __str__(self) -> str:
        return f"{self.who} at Ascension {self.ascension}, {goal(self.acts)}"

    @property
    def who(self) -> str:
        return f"the {self.character.label}"

    @property
    def last_floor(self) -> int:
        second_boss = self.acts >= 3 and self.ascension >= TOP_ASCENSION
        return _LAST_FLOORS[self.acts - 1] + (1 if second_boss else 0)

    def game_seed(self, number: int) -> int:
        return hashed_seed(self.purpose, number)

    def start(self, number: int, opening: Opening | None = None) -> Run:
        begin = opening.start if opening else Run
        return begin(self.character, self.game_seed(number), ascension=self.ascension, acts=self.acts)

    def check_openings(self, entrants: Sequence[Entrant]) -> None:
        for entrant in entrants:
            try:
                self.start(0, opening_of(entrant))
            except InputError as error:
                raise InputError(f"{entrant.name}: {error}") from None


@dataclass(frozen=True)
class Match:
    rules: Rules
    results: Results  # with the columns seed, won, floor, acts_cleared, killed_by, error_replies, fault, detail
    sequential: bool = False
    bots: Mapping[str, Character] = field(default_factory=dict)  # with the character that each asks for
    what_ifs: tuple[str, ...] = ()  # the contestants whose runs start otherwise

    @cached_property
    def by_wins(self) -> Comparison:
        return self.by_clears(self.rules.acts)

    @cached_property
    def by_floor(self) -> Comparison:
        measure = Measure("mean floor", 0, self.rules.last_floor)
        return compare_at(_FLOORS_ERROR_RATE, self.results.column("floor"), measure, sequential=self.sequential)

    def by_clears(self, act: int) -> Comparison:
        """By the share of runs that beat this act's last boss."""
        name = "Heart kill rate" if act == 4 else "win rate" if act == self.rules.acts else f"Act {act} clear rate"
        measure = Measure(name, 0, 1, percent=True)
        return compare_at(_WINS_ERROR_RATE, self._cleared(act), measure, sequential=self.sequential)

    def clear_rates(self, act: int) -> list[float]:
        return list(map(fmean, self._cleared(act).values()))

    def _cleared(self, act: int) -> dict[str, list[bool]]:
        return {name: [acts >= act for acts in column] for name, column in self.results.column("acts_cleared").items()}

    @property
    def wins_say_little(self) -> str | None:
        """Either "rare" or "common", when that is why wins leave some pair unsettled."""
        rates = {player.name: player.mean for player in self.by_wins.players}
        unsettled = [(rates[pair.a], rates[pair.b]) for pair in self.by_wins.pairs if pair.verdict == "not settled"]
        if any(max(pair) <= _LOPSIDED for pair in unsettled):
            return "rare"
        return "common" if any(min(pair) >= 1 - _LOPSIDED for pair in unsettled) else None

    def verdicts(self) -> list[str]:
        """On wins and then, where they say little, on floors."""
        if not (reason := self.wins_say_little):
            return [self._on_wins()]
        why = f"Wins are too {reason} to separate every pair, so play is also judged by floor reached"
        return [self._on_wins(), f"{why}: {self.by_floor.summary()}"]

    def _on_wins(self) -> str:
        wins = self.by_wins
        if wins.pairs and not any(player.mean for player in wins.players):
            return f"Nobody won, on any of {counted(wins.seeds, 'seed')}."
        return wins.summary()


def play_match(
    contestants: Sequence[Entrant],
    seeds: range,
    rules: Rules,
    *,
    until_decided: bool = False,
    jobs: int | Cluster | None = None,
    in_place: bool = False,
    save: Path | None = None,
    resume: bool = False,
    record: Path | None = None,
    conclude: Callable[[Match], None] = lambda _: None,
) -> Match:
    """`save` keeps the results for reuse, and `record` is a folder for the runs as .run files.

    With `resume`, which is for contestants that were loaded by name, unfinished work is kept even without `save`.
    The work counts as unfinished until `conclude` has returned.
    """
    by_name = {contestant.name: with_policy(contestant, rules.policy) for contestant in contestants}
    rules.check_openings(contestants)
    what_ifs = tuple(one.name for one in contestants if opening_of(one))
    if record and what_ifs:
        raise InputError(f"{what_ifs[0]}: a run file cannot say that its run began otherwise. Leave out --record.")
    folders = _record_folders(list(by_name), record) if record else {}
    resume = resume and not record and all(map(is_sealed, by_name.values()))
    # Results saved without their run files cannot stand in for runs that must be recorded.
    fingerprints = {
        name: fingerprint(one) + _digest(folders.get(name)) if save or resume else "" for name, one in by_name.items()
    }
    settings = asdict(rules) | {"policy": public_name(rules.policy)}
    file = ResultsFile(save, settings) if save else Unfinished(fingerprints, seeds, settings) if resume else None
    with Workers(jobs, in_place=in_place) as workers:
        bots = {name: _probe(one, rules) for name, one in by_name.items() if isinstance(one, Bot)}
        sent = {name: packed(one) for name, one in by_name.items()} if workers.remote else by_name
        guards = {} if workers.remote else {name: change_guard(one) for name, one in by_name.items()}

        def receive(name: str, columns: Columns) -> Columns:
            if name in guards:
                guards[name]()
            return _write_runs(folders, name, columns)

        def finish(results: Results) -> None:
            workers.close()  # while a cluster is connected, stdout goes to stderr
            conclude(Match(rules, results, until_decided, bots, what_ifs))

        results = play_seeds(
            partial(_play_block, sent, rules, bool(record)),
            fingerprints,
            seeds,
            workers,
            block_size=1 if bots else BLOCK_SIZE,  # a bot's run can take a minute
            until=_decided if until_decided else None,
            file=file,
            warm_up=warm_up,
            receive=receive,
            conclude=finish,
        )
    return Match(rules, results, until_decided, bots, what_ifs)


def warm_up() -> None:
    """Only a process that plays loads the kernel. Of those on one machine, one compiles it while the others wait."""
    from playproof.spire.combat import players

    players.warm_up()


def _probe(bot: Bot, rules: Rules) -> Character:
    from playproof.spire.host.playing import probe

    return probe(bot, rules.start(0))


def _decided(results: Results) -> bool:
    return compare_at(_WINS_ERROR_RATE, results.column("won"), WINS, sequential=True).decided


def _play_block(
    contestants: Mapping[str, Entrant], rules: Rules, recording: bool, name: str, numbers: range
) -> dict[str, list[Any]]:
    from playproof.spire.agent.driver import Agent
    from playproof.spire.host.playing import BotLog, play_run

    contestant = contestants[name]
    runs = [rules.start(number, opening_of(contestant)) for number in numbers]
    if isinstance(contestant, Bot):
        # Each bot is shown seeds of its own, since some name their logs by the seed and the second.
        shown = (hashed_seed(f"shown to {name}", number) for number in numbers)
        logs = [play_run(contestant, run, seed) for run, seed in zip(runs, shown, strict=True)]
    else:
        Agent(contestant, rules.search).play(runs)
        logs = [BotLog()] * len(runs)
    columns: dict[str, list[Any]] = {
        "seed": [seed_text(rules.game_seed(number)) for number in numbers],
        "won": [run.won for run in runs],
        "floor": [run.floor for run in runs],
        "acts_cleared": [run.acts_cleared for run in runs],
        "killed_by": [run.killed_by or (run.event if run.hp == 0 else None) for run in runs],
        "error_replies": [log.error_replies for log in logs],
        "fault": [log.fault and log.fault.value for log in logs],
        "detail": [log.detail for log in logs],
    }
    if recording:
        columns["record"] = [run.record() for run in runs]
    return columns


def _write_runs(folders: Mapping[str, Path], name: str, columns: dict[str, list[Any]]) -> Columns:
    """Here and not in the worker, which may be on another machine, or be playing runs that are never judged."""
    for record in columns.pop("record", []):
        write_run(record, folders[name])
    return columns


def _record_folders(names: Sequence[str], record: Path) -> dict[str, Path]:
    """A folder for each contestant, by a name that every file system accepts."""
    folders: dict[str, Path] = {}
    for place, name in enumerate(names, 1):
        plain = "".join(c if c.isalnum() else "-" for c in name.lower()).strip("-")[-60:] or "player"
        taken = record / plain in folders.values() or re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", plain)  # by Windows
        folders[name] = record / (f"{plain}-{place}" if taken else plain)
    return folders


def _digest(folder: Path | None) -> str:
    return hashlib.sha256(bytes(folder.resolve())).hexdigest()[:8] if folder else ""
