"""Which player is better: paired results, intervals, sequential stopping and verdicts. No game lives here."""

from playproof.judge.comparison import WINS, Comparison, Measure, Pair, Standing, Verdict, compare
from playproof.judge.intervals import Interval, mean_interval
from playproof.judge.results import Results, play_seeds
from playproof.judge.seeds import hashed_seed

__all__ = [
    "WINS",
    "Comparison",
    "Interval",
    "Measure",
    "Pair",
    "Results",
    "Standing",
    "Verdict",
    "compare",
    "hashed_seed",
    "mean_interval",
    "play_seeds",
]
