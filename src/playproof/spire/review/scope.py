"""The runs of a review that are set beside the peers'."""

from playproof.judge.intervals import ERROR_RATE
from playproof.spire.review.ledger import Tally
from playproof.spire.review.logs import FEWEST_RUNS, like_peers
from playproof.spire.review.measures import ACTS
from playproof.spire.review.review import Review


class Scope:
    """Those of one character, or of all."""

    def __init__(self, review: Review, character: str | None = None) -> None:
        self.review, self.character, self.peers = review, character, review.game.peers
        self.runs = like_peers(review.by_character[character] if character else review.runs)
        ids = {run.id for run in self.runs}
        self._numbers = {number for number, run in enumerate(review.runs) if run.id in ids}

    def tally(self, key: str) -> Tally:
        return self.review.ledger.tally(key, self._numbers)

    @property
    def name(self) -> str:
        """Such as `A20 Silent runs`."""
        levels, labels = {f"A{run.ascension}" for run in self.runs}, {run.label for run in self.runs}
        words = [word for alike in (levels, labels) if len(alike) == 1 for word in alike]
        if any(run.co_op for run in self.review.runs) and not any(run.co_op for run in self.runs):
            words.insert(0, "solo")
        return " ".join([*words, "runs" if len(self.runs) > 1 else "run"])

    @property
    def is_below_peers(self) -> bool:
        return any(run.ascension < (run.game.peers_ascension or 0) for run in self.runs)

    @property
    def matches_peers(self) -> bool:
        """Whether the player may well win as often as they do, at their ascension."""
        won = self.tally("won")
        return won.runs >= FEWEST_RUNS and not self.is_below_peers and won.interval[1] >= 0

    def weak_acts(self) -> list[int]:
        """Those that clearly end more runs than the peers'. The one that ends the most beyond their rate is first."""
        excess = {}
        for act in ACTS:
            lost = self.tally(f"lost/{act}")
            if lost.runs >= FEWEST_RUNS and lost.peers is not None and lost.gap > lost.margin(ERROR_RATE / len(ACTS)):
                excess[act] = lost.gap * lost.runs
        return sorted(excess, key=lambda act: -excess[act])
