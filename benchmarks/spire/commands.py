"""What whole commands find, as a user runs them."""

from benchmarks.measuring import PLAYPROOF, playproof, scratch_folder
from benchmarks.options import Options
from benchmarks.results import Figure, Results, in_points, with_interval
from playproof.report import Table

STUDY_SEEDS, STUDY_RUNS = 200, 3600
TRIAL_GAMES = (1, 0, 400), (1, 20, 400), (3, 0, 200)  # acts, ascension and seeds
LIVE_GAMES = {  # by the options: how many seeds
    "": 60,
    "--character ironclad": 20,
    "--character defect": 20,
    "--character watcher": 20,
    "--ascension 20": 10,
    "--character ironclad --acts 4": 60,
}


def study(options: Options) -> Results:
    fewer_runs = ("--last", options.sized(STUDY_RUNS, least=20)) if options.scale < 1 else ()
    setting = *fewer_runs, "--seeds", options.sized(STUDY_SEEDS, least=2), *options.jobs_flag
    with scratch_folder() as folder:
        empty_cache = {"PLAYPROOF_CACHE": str(folder / "cache")} if options.scale >= 1 else {}
        done = playproof("spire", "study", *options.sources("runs"), *setting, "-o", folder, environment=empty_cache)
    yield Figure("The whole study, first compile included", done.seconds, "s", "at most 300")
    rows = [
        [
            f"`{player['name']}`",
            "" if player["accuracy"] is None else f"{player['accuracy']:.1%}",
            with_interval(player["win_rate"], player["interval"]),
        ]
        for player in sorted(done.json["players"], key=lambda player: -player["win_rate"])
    ]
    yield Table(["Engine", "Accuracy", "Won"], rows)


def compare(options: Options, *words: object, seeds: int) -> dict:
    return playproof("spire", "compare", *words, "--seeds", options.sized(seeds, least=2), *options.jobs_flag).json


def lead(match: dict) -> str:
    """Of the first contestant over the second."""
    return in_points(match["pairs"][0]["difference"], match["pairs"][0]["interval"])


def trial(options: Options) -> Results:
    engines, rows = ("trial", "spirecomm", "random"), []
    for acts, ascension, seeds in TRIAL_GAMES:
        match = compare(options, *engines, "--search", "fast", "--acts", acts, "--ascension", ascension, seeds=seeds)
        rates = [f"{player['win_rate']:.1%}" for player in match["players"]]
        rows.append([f"Act {acts} at A{ascension}", match["seeds"], *rates, lead(match)])
    yield Table(["Goal", "Seeds", *(f"`{name}`" for name in engines), "Lead over `spirecomm`, in points"], rows)


def live(options: Options) -> Results:
    python, *module = PLAYPROOF
    rows = []
    for setting, seeds in LIVE_GAMES.items():
        bot = f'bot:"{python}" {" ".join(module)} spire live --play {setting}'
        with scratch_folder() as traces:
            contestants = f'{bot} --traces "{traces}"', "champion+policy=champion"
            match = compare(options, *contestants, *setting.split(), seeds=seeds)
        wins = [round(player["win_rate"] * match["seeds"]) for player in match["players"]]
        errors = match["bots"][0]["error_replies"]
        rows.append([setting and f"`{setting}`", match["seeds"], *wins, lead(match), errors])
    yield Table(["Options", "Seeds", "Wins by `live`", "Direct wins", "Difference, in points", "Error replies"], rows)
