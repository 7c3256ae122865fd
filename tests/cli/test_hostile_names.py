"""A name that is markup, a formula or an escape code stays text in all that the three games print and write."""

import json
import random
import re
import sys
from html import unescape
from pathlib import Path

import pytest

from playproof.base.text import UNPRINTABLE
from playproof.spire.advice.adviser import Adviser
from playproof.spire.live.listening import panel_for
from tests.spire.history.made_up import deck, event, offer, run_file, write_runs
from tests.spire.protocol import captures

MARKUP = "=1+1 [bold]{0}%s:smile:<img>$x^$"
NAME = MARKUP + "\x1b[2J\x9b\N{RIGHT-TO-LEFT OVERRIDE}"
FORBIDDEN = re.compile(r"[:<>\x1b]" if sys.platform == "win32" else "/")  # in the name of a file
STEM = FORBIDDEN.sub("", NAME)
FOLDER = Path("[", "]" + STEM + "\udcff" * (sys.platform == "linux"))  # with Rich's [/], and a byte that is no UTF-8
EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    FOLDER.mkdir(parents=True)


def file(suffix, text):
    (path := FOLDER / f"{STEM}{suffix}").write_text(text, encoding="utf-8")
    return path


def shows_markup(text):
    return MARKUP in text or FORBIDDEN.sub("", MARKUP) in text


@pytest.fixture
def stays_text(cli):
    def check(*arguments, status=0):
        plain, as_json = cli(*arguments), cli(*arguments, "--json")
        assert (plain.status, as_json.status) == (status, status), plain.err
        assert shows_markup(plain.out + plain.err)
        assert not UNPRINTABLE.search(plain.out + plain.err + as_json.out + as_json.err)
        return None if status else as_json.json

    return check


def assert_is_text_in(html):
    assert ("<img" in html, shows_markup(unescape(html)), UNPRINTABLE.search(html)) == (False, True, None)


def test_in_the_spires_runs(stays_text, cli):
    fields = {"card_choices": [offer(1, "Dash")], "master_deck": deck("Dash"), "killed_by": NAME, "neow_bonus": NAME}
    runs = write_runs(FOLDER / "runs", "a", "b", event_choices=[event(2, NAME, player_choice=NAME)], **fields)
    (runs / f"{STEM}.run").write_text(json.dumps(run_file(play_id=NAME, master_deck=[NAME])))
    stays_text("spire", "import", runs, "-o", FOLDER / "store", "--jobs", 1)
    review = stays_text("spire", "review", FOLDER / "store", "--engine", file(".csv", "Blur"), "--jobs", 1)
    assert review["killers"] == {NAME: 2}
    assert_is_text_in(Path(review["report"]).read_text(encoding="utf-8"))


def test_in_the_spires_players(stays_text):
    engines = file(".csv", "Blur"), f"{file('.py', (EXAMPLES / 'own_engine.py').read_text())}:Poisoner"
    written = "-o", FOLDER / "report.html", "--save", FOLDER / "results.json"
    stays_text("spire", "compare", *engines, "--seeds", 1, "--acts", 1, "--search", "fast", "--jobs", 1, *written)
    assert_is_text_in((FOLDER / "report.html").read_text(encoding="utf-8"))


def test_in_the_spires_cards(stays_text, shared):
    advice = stays_text("spire", "advise", "--offer", f"Blur, {NAME}")
    assert advice["unknown"][0]["name"] == NAME
    stays_text("spire", "fight", "Cultist", "--deck", NAME, status=2)
    stays_text("spire", "tiers", file(".csv", f'"{NAME}"'), status=2)

    state = captures.state(shared, "campfire_dig")
    state["game_state"]["screen_state"]["rest_options"].append(NAME)
    stays_text("spire", "advise", "--state", file(".json", json.dumps(state)))
    assert_is_text_in(panel_for(json.dumps(state).encode(), Adviser(), pytest.fail))
    stays_text("spire", "verify", file(".json", json.dumps(state)[:-1]), status=2)


def test_in_roulette(stays_text):
    rng = random.Random(0)
    log = file(".csv", f"number,{NAME}\n" + "".join(f"{rng.randrange(37)},\n" for _ in range(1500)) + f"{NAME},\n")
    system = file(".toml", f'name = {json.dumps(NAME)}\nbets = ["red"]')
    stays_text("roulette", "audit", log, "--skip-bad")
    stays_text("roulette", "compare", system, "bet:red", "--log", log, "--skip-bad", "--control", 100, "--jobs", 1)
    stays_text("roulette", "simulate", "--spins", 50, "-o", written := FOLDER / "spins.csv")
    assert not re.search(r"(?m)(^|,)[=+@-]", written.read_text(encoding="utf-8"))


def test_in_tictactoe(stays_text):
    stays_text("tictactoe", "import", file(".csv", f"moves\na1 b1 a2 b2 a3\n{NAME}\n"), "-o", FOLDER / "store")
    player = file(".py", "class Any:\n    def values(self, boards, movers):\n        return boards == 0\n")
    stays_text("tictactoe", "compare", f"{player}:Any", "random", "--games", 2)
    stays_text("tictactoe", "score", f"{file('.py', f'raise ValueError({NAME!r})')}:Any", status=2)
