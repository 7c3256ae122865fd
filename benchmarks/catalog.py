"""Every part, by the name that runs it. A part's module is imported only in the process that runs it."""

import pkgutil
import traceback
from typing import NamedTuple

from benchmarks.options import Options
from benchmarks.results import Result
from playproof.base.errors import InputError


class Part(NamedTuple):
    function: str
    """`module:name` within this package. It takes `Options` and yields `Results`."""
    summary: str

    def measure(self, options: Options) -> tuple[list[Result], str | None]:
        """What it found, and why it failed if it did."""
        found: list[Result] = []
        try:
            found.extend(pkgutil.resolve_name(f"benchmarks.{self.function}")(options))
        except InputError as error:
            return found, str(error)
        except Exception:
            return found, traceback.format_exc()
        return found, None


USUAL = {
    "combat": Part("spire.combat:random_play", "random play in the simulator, against sts_lightspeed"),
    "gym": Part("spire.gym:random_steps", "random play from Python, against minispire"),
    "fit": Part("tictactoe:plain_fit", "fitting a small network, against Keras"),
    "dqn": Part("roulette:gradient_steps", "deep Q-learning, against Stable-Baselines3"),
    "cores": Part("spire.runs:two_cores", "`spire compare` on two cores against one"),
    "effort": Part("spire.runs:by_effort", "CPU-seconds a run, and wins for each, by search effort"),
    "import": Part("spire.importing:speed", "dump runs imported a second a core"),
    "start": Part("spire.starting:commands", "how soon commands answer in a new process"),
}
WHEN_NAMED = {
    "import-growth": Part("spire.importing:growth", "importing 100,000 runs and a million (5 minutes, 3 GB of disk)"),
    "compile": Part("spire.starting:compiling", "compiling the simulator into an empty cache"),
    "advise": Part("spire.starting:advice", "how soon each kind of `spire advise` question is answered"),
    "outside-fights": Part("spire.outside_fights:costs", "what a run costs without its fights"),
    "headline": Part("spire.champion:headline", "what the shipped agent wins, and its calibration (hours)"),
    "picks": Part("spire.champion:picks", "what its card picks alone win, against the published lists"),
    "ablation": Part("spire.champion:ablation", "what it loses when each kind of choice is left to the rules"),
    "search": Part("spire.champion:search", "its strength against the search's time"),
    "study": Part("spire.commands:study", "what `spire study` finds, and how long it takes"),
    "trial": Part("spire.commands:trial", "what the `trial` engine wins"),
    "live": Part("spire.commands:live", "the agent's wins through the mod's protocol, and directly"),
    "situations": Part("spire.advice:plain_answers", "how often the advice is right, where the answer is plain"),
    "advice-wins": Part("spire.advised:wins", "what the agent wins when it follows the advice, experts and all"),
    "saves": Part("spire.saves:rebuilt", "what is rebuilt from autosaves, against what the game showed"),
    "self-play-cores": Part("spire.self_play:two_cores", "the play of `spire improve` on two cores against one"),
    "self-play-memory": Part("spire.self_play:memory", "the memory and disk of `spire improve` at a million runs"),
    "kernel-share": Part("spire.self_play:kernel_share", "the share of a run's time outside the fight kernel"),
    "improve": Part("spire.self_play:ten_minutes", "`spire improve --minutes 10` against its start (15 minutes)"),
    "teachers": Part("spire.champion:teachers", "self-play from each starting engine"),
    "perfect-play": Part("spire.perfect_play:bounds", "the search beside the least HP that two fights can cost"),
    "soak": Part("spire.soak:soak", "110,000 runs, with the rules' invariants checked all the way"),
    "engines": Part("spire.engines:each_model", "accuracy and cost of each pick model"),
    "training": Part("spire.training:scaling", "training on 100,000 runs and on a million (12 minutes)"),
    "folds": Part("spire.engines:cross_validation", "`synergy` on every run, each while it is held out"),
    "human": Part("spire.human:each_character", "accuracy of the shipped `human`"),
    "expert-picks": Part("spire.expert_picks:held_out", "`expert` beside `human`, on strong players' unseen runs"),
    "adapt": Part("spire.human:adapting", "what adapting --model to one player gains"),
    "replay": Part("spire.replay:decks", "how exactly decks are rebuilt from run files"),
    "verify": Part("spire.faithfulness:run_files", "the simulator against real run files"),
    "verify-dump": Part("spire.faithfulness:whole_dump", "the same for all the Defect's and the Watcher's runs"),
    "traces": Part("spire.faithfulness:messages", "the simulator against messages of the real game"),
    "refight": Part("spire.faithfulness:refights", "simulated fights against what real ones cost"),
    "experts": Part("spire.experts:gap", "the search beside strong players, on their own elite and boss fights"),
    "review": Part("spire.review:findings", "what `spire review` finds for real players, and for unseen experts"),
    "priorities": Part("spire.priorities:against_bots", "the search against simple bots, on odd decks"),
    "profiles": Part("spire.verify:profiles", "what inferring a profile is worth to `spire verify`"),
    "sequel": Part("spire.sequel:shipped", "accuracy of the second game's `human`, and of adapting it"),
    "sequel-decks": Part("spire.sequel:decks", "how exactly the second game's decks are rebuilt"),
    "sequel-growth": Part("spire.sequel:growth", "how the second game's model gains from more runs"),
    "roulette-costs": Part("roulette:costs", "the default study, and an audit of a million spins"),
    "roulette-study": Part("roulette:published_study", "the published study's bets on its own log"),
    "roulette-edges": Part("roulette:edges", "the share of the oracle's edge that the agents find"),
    "roulette-alarms": Part("roulette:alarms", "false alarms on fair wheels"),
    "tictactoe-improve": Part("tictactoe:self_play", "`tictactoe improve` from nothing, on ten seeds"),
    "tictactoe-recipes": Part("tictactoe:recipes", "each recipe on strong and weak records"),
    "connect-four": Part("twoplayer:connect_four", "examples/connect_four.py: its time, and its wins"),
    "pgx-games": Part("twoplayer:other_games", "a short self-play in other games of Pgx"),
}
PARTS = USUAL | WHEN_NAMED
