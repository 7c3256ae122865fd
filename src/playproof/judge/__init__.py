"""Which player is better: paired results, intervals, sequential stopping and verdicts. No game lives here."""

# Only `__all__` is kept for good. The names that are imported `as` themselves are internal.
from playproof.judge.comparison import WINS as WINS
from playproof.judge.comparison import Comparison, Measure, Pair, Standing, compare
from playproof.judge.comparison import Verdict as Verdict
from playproof.judge.intervals import Interval as Interval
from playproof.judge.intervals import mean_interval as mean_interval
from playproof.judge.results import Results as Results
from playproof.judge.seeds import hashed_seed as hashed_seed

__all__ = ["Comparison", "Measure", "Pair", "Standing", "compare"]
